// Uses the report's page as a person would, and puts the outcome in its title.
"use strict";
window.addEventListener("load", async () => {
  const get = id => document.getElementById(id);
  const pause = milliseconds => new Promise(resume => setTimeout(resume, milliseconds));
  const visible = () => [...document.querySelectorAll("img")].filter(image => image.offsetWidth > 0).map(image => image.id).join();
  const slide = (id, value) => { get(id).value = value; get(id).dispatchEvent(new Event("input")); };
  const choose = mode => document.querySelector(`#modes [value=${mode}]`).click();
  const failures = [];
  const expect = (what, holds) => { if (!holds) failures.push(what); };

  expect("worst first", get("cases").firstChild.textContent === "claychanged");
  expect("names are text", get("cases").textContent.includes("<img src=x") && document.images.length === 3);
  expect("changes", get("changes").tBodies[0].textContent === "color[0.6, 0.3, 0.2]0.1");
  expect("images load", [...document.images].every(image => image.naturalWidth === 40));

  const box = get("stack").getBoundingClientRect();
  get("stack").dispatchEvent(new PointerEvent("pointerdown", { clientX: box.left + 0.3 * box.width }));
  expect("wipe", visible() === "test,reference" && /70|69\.9/.test(getComputedStyle(get("reference")).clipPath));

  const fitted = get("stack").offsetWidth;
  slide("zoom", 1);
  expect("zoom", fitted > 200 && Math.abs(get("stack").offsetWidth - 2 * fitted) < 4);

  choose("heat");
  expect("heat map", visible() === "heat");

  choose("flicker");
  const first = visible();
  await pause(500);
  expect("flicker", [first, visible()].sort().join() === "reference,test");

  slide("frame", 0);
  const source = get("test").src;
  slide("frame", 1);
  expect("scrubber", get("test").src !== source && get("name").textContent === "clay/0002");

  get("cases").lastChild.click();
  expect("selection", get("status").textContent === "passed" && get("changes").hidden);

  document.title = failures.length ? `failed: ${failures}` : ["all", "checks", "passed"].join(" ");
});
