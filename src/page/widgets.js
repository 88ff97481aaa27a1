"use strict";
const byId = id => document.getElementById(id);
const pageData = JSON.parse(byId("data").textContent);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// Strings among the children enter the page as text, whatever they hold.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A divider on a `.stack` of pictures. Its handle and the arrow keys move it, and with
// `dragAnywhere` so does a drag on the pictures.
class Wipe {
  constructor(stack, { dragAnywhere = true } = {}) {
    this.stack = stack;
    this.handle = stack.appendChild(make("div", { className: "wipe", hidden: true, tabIndex: 0, role: "slider", ariaLabel: "Wipe" }));
    this.moveTo(50);

    const grip = dragAnywhere ? stack : this.handle;
    let held = false;
    const follow = event => {
      const box = stack.getBoundingClientRect();
      if (held) this.moveTo(100 * (event.clientX - box.left) / box.width);
    };
    grip.addEventListener("pointerdown", event => {
      held = event.button === 0 && !this.handle.hidden;
      if (!held) return;
      event.stopPropagation();
      if (event.isTrusted) grip.setPointerCapture(event.pointerId);
      follow(event);
    });
    grip.addEventListener("pointermove", follow);
    for (const end of ["pointerup", "pointercancel"]) grip.addEventListener(end, () => { held = false; });
    this.handle.onkeydown = event => this.moveTo(this.percent + ({ ArrowLeft: -2, ArrowRight: 2 }[event.key] ?? 0));
  }

  moveTo(percent) {
    this.percent = clamp(percent, 0, 100);
    this.handle.ariaValueNow = Math.round(this.percent);
    this.stack.style.setProperty("--wipe", `${this.percent}%`);
  }

  // Shows the child `left` to the left of the divider. The rest of the stack shows to its right.
  show(left, leftName, rightName) {
    this.hide();
    left.classList.add("wipe-left");
    this.handle.replaceChildren(make("span", {}, leftName), make("span", {}, rightName));
    this.handle.hidden = false;
  }

  hide() {
    this.stack.querySelector(".wipe-left")?.classList.remove("wipe-left");
    this.handle.hidden = true;
  }
}
