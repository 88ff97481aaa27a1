// The rows of the panel. What each one is comes from the server: see controls.cpp.
"use strict";

const toSrgb = x => x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055;
const fromSrgb = x => x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4;
const rounded = (value, digits) => Number(value.toPrecision(digits));
const baseName = path => path.slice(path.lastIndexOf("/") + 1);

// Options are [label, value] pairs. A current value that is not among them is added.
function setOptions(select, options, current, currentLabel = current) {
  const all = options.some(([, value]) => value === current) ? options : [[currentLabel, current], ...options];
  const key = JSON.stringify(all);
  if (select.key !== key) select.replaceChildren(...all.map(([label]) => make("option", {}, label)));
  select.key = key;
  select.chosen = () => all[select.selectedIndex][1];
  select.selectedIndex = all.findIndex(([, value]) => value === current);
}

// Maps a slider's 0 to 1 to values. Where the range is far wider than the usual value, as from 1
// to 4096 for a gloss of 20, the scale is logarithmic and ends at what is of use.
function sliderScale({ low, high, usual, integer }) {
  const reach = Math.max(Math.abs(usual - low), 1);
  if (usual === undefined || high - low <= 5 * reach || low < 0) {
    const step = integer ? 1 : 10 ** Math.floor(Math.log10((high - low || 1) / 100));
    return { at: t => rounded(clamp(Math.round((low + t * (high - low)) / step) * step, low, high), 6),
             of: value => (value - low) / (high - low) };
  }
  const span = Math.min(high - low, 10000 * reach), knee = Math.min(reach, 3 * low || 1);
  const steps = Math.log1p(span / knee);
  return { at: t => clamp(rounded(low + knee * Math.expm1(t * steps), 3), low, high),
           of: value => Math.log1p(Math.max(0, value - low) / knee) / steps };
}

// Each editor returns its elements, and `show`, which gives them a value. It calls `change` with
// what the file should say.
function numberField(label, change, className = "") {
  const field = make("input", { type: "number", step: "any", ariaLabel: label, className });
  field.onchange = () => { if (field.value !== "") change(field.valueAsNumber); };
  field.onfocus = () => field.select();
  field.show = value => { if (!field.typing) field.value = rounded(value, 4); };
  field.oninput = () => { field.typing = true; };
  for (const end of ["change", "blur"]) field.addEventListener(end, () => { field.typing = false; });
  return field;
}

const editors = {
  number(control, change) {
    // A shader's Float states no range, so its slider spans what is near its first value.
    const scale = sliderScale({ low: Math.min(0, 2 * control.value), high: Math.max(1, 2 * Math.abs(control.value)), ...control });
    const field = numberField(control.label, change);
    const slider = make("input", { type: "range", min: 0, max: 1, step: 0.005, ariaLabel: control.label });
    slider.oninput = () => {
      field.show(scale.at(slider.valueAsNumber));
      change(scale.at(slider.valueAsNumber));
    };
    const show = value => {
      field.show(value);
      if (scale.at(slider.valueAsNumber) !== rounded(value, 6)) slider.value = scale.of(value);
    };
    return { elements: [slider, field], show };
  },

  vector(control, change) {
    let numbers;
    const fields = control.value.map((_, i) => numberField(`${control.label} ${i + 1}`, value => {
      numbers[i] = value;
      change(control.as_vector ? { vector: [...numbers] } : [...numbers]);
    }, "part"));
    const show = value => {
      numbers = value.map(x => rounded(x, 6));
      fields.forEach((field, i) => field.show(Math.abs(value[i]) < 1 ? Number(value[i].toFixed(value.length > 3 ? 2 : 3)) : rounded(value[i], 3)));
    };
    return { elements: fields, show };
  },

  // The numbers are the file's: linear for a model, and sRGB with alpha for a shader.
  color(control, change) {
    const numbers = editors.vector(control, change);
    const picker = make("input", { type: "color", ariaLabel: control.label });
    let alpha;
    picker.oninput = () => {
      const codes = [1, 3, 5].map(at => parseInt(picker.value.slice(at, at + 2), 16) / 255);
      const value = [...codes.map(x => rounded(control.srgb ? x : fromSrgb(x), 4)), ...alpha];
      numbers.show(value);
      change(alpha.every(x => x === 1) && !control.hdr ? picker.value : value);
    };
    const show = value => {
      numbers.show(value);
      alpha = value.slice(3);
      const byte = x => Math.round(255 * clamp(control.srgb ? x : toSrgb(x), 0, 1));
      picker.value = `#${value.slice(0, 3).map(x => byte(x).toString(16).padStart(2, "0")).join("")}`;
    };
    return { elements: [picker, ...numbers.elements], show };
  },

  flag(control, change) {
    const box = make("input", { type: "checkbox", ariaLabel: control.label, oninput: () => change(typeof control.value === "number" ? Number(box.checked) : box.checked) });
    return { elements: [box], show: value => { box.checked = value; } };
  },

  choice(control, change) {
    const select = make("select", { ariaLabel: control.label, oninput: () => change(select.chosen()) });
    return { elements: [select], show: value => setOptions(select, control.choices, value) };
  },

  computed: () => ({ elements: [make("span", { className: "dim" }, "from a graph")], show() {} }),
  image: () => ({ elements: [], show() {} }),
};

// `change(value)` sets the control's key, `revert()` forgets that, and `images()` are the files to offer.
function makeControl(control, { change, revert, images, explain }) {
  const row = make("div", { className: "control" });
  row.dataset.key = control.key.join(".");
  // With a texture, the constant is its tint.
  const editor = editors[control.kind](control, value => change(control.map ? { ...control.map, tint: value } : value));
  const name = make("span", { className: "name dim" }, control.label,
                    make("button", { className: "revert", title: "Back to the saved value", onclick: revert }));
  name.ondblclick = () => { if ("fallback" in control) change(control.fallback); };

  const chooser = make("select", { ariaLabel: `Texture of ${control.label}`, title: "Texture" });
  chooser.oninput = () => {
    const texture = chooser.chosen();
    const plain = control.fallback ?? null;
    change(texture ? { ...control.map, texture } : plain);
  };
  const tiling = numberField(`Tiling of ${control.label}`, value => change({ ...control.map, tiling: value }));
  const isIcon = control.kind !== "image" && !control.map;
  const map = make("div", { className: "row map" }, chooser, ...control.map ? [make("small", {}, "tiles"), tiling] : []);
  row.append(name);
  if (editor.elements.length) row.append(make("div", { className: "row" }, ...editor.elements));
  if (control.takes_texture) row.append(isIcon ? chooser : map);
  chooser.classList.toggle("icon", isIcon);
  // The list is filled only when it is about to open, as a folder may hold thousands of images.
  const offer = files => setOptions(chooser, [[isIcon ? "▦" : "none", ""], ...files], control.map?.texture ?? "",
                                    baseName(control.map?.texture ?? ""));
  chooser.onfocus = () => offer(images());
  row.onpointerenter = () => explain(control);
  row.addEventListener("focusin", () => explain(control));

  row.show = latest => {
    control = latest;
    editor.show(control.value);
    tiling.show([control.map?.tiling ?? 1].flat()[0]);
    offer(document.activeElement === chooser ? images() : []);
    row.classList.toggle("set", control.is_set);
  };
  return row;
}
