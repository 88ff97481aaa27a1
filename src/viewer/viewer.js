// The page holds all that the user has chosen, and sends the whole of it with each request.
"use strict";

const state = { input: 0, shape: "", environment: "", look: {}, edits: {}, version: "" };
const undos = [], redos = [];
let files = { inputs: [], images: [], environments: [], meshes: [] };
let scene = null;    // What the server said about the last state that loaded.
let compared = "";   // "saved", an input's number or an image's path.
let materialIndex = 0, gesture = null, rows = [], layout = "", fault = "";

const hasEdits = () => Object.keys(state.edits).length > 0;
const material = () => scene?.materials[materialIndex];
const comparesImage = () => typeof compared === "string" && compared.startsWith("/");
const say = text => { byId("status").textContent = text; };

async function ask(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// Runs `job` for the latest call only, one at a time, so that a drag never queues up work.
function latestOnly(job) {
  let running = false, again = false;
  return async () => {
    again = true;
    if (running) return;
    for (running = true; again;) {
      again = false;
      await job().catch(error => { byId("fault").textContent = error.message; });
    }
    running = false;
  };
}

// A frame is a line of JSON, and then its pixels.
async function drawFrame(response, canvas) {
  const bytes = new Uint8ClampedArray(await response.arrayBuffer());
  const end = bytes.indexOf(10);
  const frame = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (frame.width) {
    if (canvas.width !== frame.width || canvas.height !== frame.height) Object.assign(canvas, { width: frame.width, height: frame.height });
    canvas.getContext("2d").putImageData(new ImageData(bytes.subarray(end + 1), frame.width), 0, 0);
  }
  return frame;
}

async function follow(side, canvas, onFrame) {
  for (let after = 0; ;) {
    const response = await ask(`frame?side=${side}&after=${after}`).catch(() => null);
    if (!response) return say("matprev has stopped. Start it again, and open its new address.");
    if (response.status === 204) continue;
    const frame = await drawFrame(response, side === 1 && comparesImage() ? make("canvas") : canvas);
    after = frame.serial;
    onFrame(frame);
  }
}

// Pictures

let ticket = Date.now();  // Counts changes, so that a frame can say which one it shows.
const showPicture = latestOnly(() => ask(`show?side=0&ticket=${ticket}`, state));

const wipe = new Wipe(byId("stack"), { dragAnywhere: false });
let otherShown = "";
const showOther = latestOnly(async () => {
  const isImage = comparesImage();
  const other = { ...state, edits: {}, input: typeof compared === "number" ? compared : state.input };
  const key = JSON.stringify([compared, isImage ? [scene?.view, scene?.exposure] : other]);
  if (compared === "" || key === otherShown) return;
  otherShown = key;
  if (isImage) await drawFrame(await ask(`image?file=${encodeURIComponent(compared)}`), byId("other"));
  else await ask("show?side=1&ticket=0", other);
});

let plotShown = "";
const showPlot = latestOnly(async () => {
  const key = JSON.stringify([state.input, state.edits, scene?.version, materialIndex]);
  if (byId("plot").hidden || key === plotShown) return;
  plotShown = key;
  const image = byId("curves");
  URL.revokeObjectURL(image.src);
  try {
    const pointer = encodeURIComponent(material()?.pointer ?? "");
    image.src = URL.createObjectURL(await (await ask(`plot?material=${pointer}`, state)).blob());
    byId("no-plot").textContent = "";
  } catch (error) {
    byId("no-plot").textContent = error.message;
  }
  image.hidden = byId("no-plot").textContent !== "";
});

function update() {
  ++ticket;
  showPicture();
  showOther();
  showEdits();
}

function onFrame(frame) {
  const wasBroken = fault !== "";
  byId("fault").textContent = fault = frame.fault;
  byId("progress").textContent = fault ? "" : `${frame.samples} sample${frame.samples > 1 ? "s" : ""}${frame.finished ? "" : "…"}`;
  if (frame.width) byId("stack").style.setProperty("--aspect", frame.width / frame.height);
  byId("warnings").hidden = frame.warnings.length === 0;
  byId("warnings").firstChild.textContent = `${frame.warnings.length} warning${frame.warnings.length > 1 ? "s" : ""}`;
  byId("warnings").lastChild.textContent = frame.warnings.join("\n");
  // An older frame would pull back the slider that is being dragged.
  if (frame.scene && frame.ticket === ticket) {
    const isNews = JSON.stringify(frame.scene) !== JSON.stringify(scene);
    scene = frame.scene;
    if (!hasEdits()) state.version = scene.version;
    if (isNews || wasBroken || !layout) {
      showStage();
      showControls();
      showOther();
    }
    if (frame.finished) showPlot();
  }
  showEdits();
}

// The material

function explain(control) {
  const { key, help, fallback } = control;
  byId("help").replaceChildren(make("b", {}, key.at(-1)), ` ${help}`,
    "fallback" in control ? ` Double-click the name for the default, ${JSON.stringify(fallback)}.` : "");
}

const pointerTo = key => material().pointer + key.map(step => `/${step.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

// One gesture, such as a slider's drag, is one step to undo.
function edit(name, apply) {
  if (gesture !== name) undos.push({ ...state.edits });
  gesture = name;
  redos.length = 0;
  apply(state.edits);
  say("");
  update();
}

// Keys that the new model lacks would be errors. The main colour carries over, whatever its name.
function changeModel(edits, model) {
  const wanted = pageData.models[model], old = material().controls;
  const mainColor = old.find(control => control.kind === "color");
  for (const name of wanted.keys) if (edits[pointerTo([name])] === null) delete edits[pointerTo([name])];
  for (const control of old.filter(one => one.is_set && one.of_model && !wanted.keys.includes(one.key[0]))) {
    if (control === mainColor) edits[pointerTo([wanted.color])] = control.map ?? control.value.map(x => rounded(x, 4));
    edits[pointerTo(control.key)] = null;
  }
  edits[pointerTo(["model"])] = model;
}

function makeRow(control) {
  const pointer = pointerTo(control.key), isModel = control.key[0] === "model";
  const change = value => edit(pointer, edits => { if (isModel) changeModel(edits, value); else edits[pointer] = value; });
  const revert = () => edit({}, edits => {
    for (const key of Object.keys(edits)) if (isModel ? key.startsWith(`${material().pointer}/`) : key === pointer) delete edits[key];
  });
  return Object.assign(makeControl(control, { change, revert, explain, images: () => files.images }), { pointer });
}

function showControls() {
  if (!material()) materialIndex = 0;
  byId("material").hidden = scene.materials.length < 2;
  setOptions(byId("material"), scene.materials.map((one, i) => [one.name, i]), materialIndex);
  byId("description").textContent = material()?.description ?? "This input has no material that can be edited here.";

  const controls = material()?.controls ?? [];
  const latest = JSON.stringify([state.input, material()?.pointer, controls.map(one =>
    [one.key, one.label, one.group, one.kind, one.low, one.high, one.choices, one.value?.length, !one.map])]);
  if (latest !== layout) {
    layout = latest;
    const panel = byId("controls"), groups = new Map([["", panel]]);
    const wasOpen = new Set([...panel.querySelectorAll("details[open]")].map(group => group.firstChild.textContent));
    rows = controls.map(makeRow);
    panel.replaceChildren();
    byId("help").textContent = "Drag the picture to orbit, scroll to zoom, and drag with Shift to turn the light.";
    controls.forEach(({ group, is_set }, i) => {
      if (!groups.has(group)) groups.set(group, panel.appendChild(make("details", {}, make("summary", {}, group))));
      // In a long list, the groups that the material does not use start folded.
      groups.get(group).open ||= is_set || wasOpen.has(group) || controls.length < 24 || groups.size === 2;
      groups.get(group).append(rows[i]);
    });
  }
  rows.forEach((row, i) => row.show(controls[i]));
}

function showEdits() {
  for (const row of rows) row.classList.toggle("edited", row.pointer in state.edits);
  byId("undo").disabled = undos.length === 0;
  byId("redo").disabled = redos.length === 0;
  byId("save").disabled = !hasEdits() || fault !== "";
  byId("save").textContent = scene?.save_as ? `Save as ${scene.save_as}` : "Save";
  byId("conflict").hidden = !hasEdits() || state.version === scene.version;
  document.title = `${hasEdits() ? "• " : ""}${files.inputs[state.input] ?? ""} - matprev`;
}

function step(from, to) {
  if (from.length === 0) return;
  to.push(state.edits);
  state.edits = from.pop();
  gesture = null;
  update();
}

function forgetEdits() {
  state.edits = {};
  undos.length = redos.length = 0;
  gesture = null;
}

async function save() {
  document.activeElement.blur();
  if (byId("save").disabled) return;
  try {
    const saved = await (await ask("save", state)).json();
    forgetEdits();
    Object.assign(state, { input: saved.input, version: saved.version });
    scene.version = saved.version;
    await listFiles();
    say(`Saved ${files.inputs[state.input]}`);
    update();
  } catch (error) {
    say(error.message.replace(/\n\s*/g, ": "));
  }
}

// The stage

const named = names => names.map(name => [name, name]);

function look(changes) {
  Object.assign(state.look, changes);
  update();
}

function showStage() {
  const label = path => baseName(path) || "the input's own";
  byId("shape").disabled = !scene.shape;
  setOptions(byId("shape"), [...named(pageData.shapes), ...files.meshes], scene.shape, label(scene.shape));
  const own = scene.has_lights ? [["the scene's own", ""]] : [];
  setOptions(byId("environment"), [...own, ...named(pageData.presets), ...files.environments], scene.environment, label(scene.environment));
  setOptions(byId("view"), named(pageData.views), scene.view);
  setOptions(byId("size"), named([256, 512, 768, 1024, 2048]), scene.width);
  for (const button of byId("shading").children) button.ariaPressed = button.value === scene.shading;
  byId("turn").value = scene.light_rotation;
  byId("exposure").value = scene.exposure;
  byId("stops").value = `${scene.exposure > 0 ? "+" : ""}${scene.exposure}`;
}

async function listFiles() {
  files = await (await ask("files")).json();
  const inputs = files.inputs.map((name, i) => [name, i]);
  byId("name").textContent = files.inputs[state.input];
  byId("name").hidden = inputs.length > 1;
  byId("input").hidden = inputs.length < 2;
  setOptions(byId("input"), inputs, state.input);
  setOptions(byId("compare"), [["nothing", ""], ["saved state", "saved"], ...inputs, ...files.images], compared);
  if (scene) showStage();
}

const degrees = angle => angle * 180 / Math.PI, radians = angle => angle * Math.PI / 180;
const withinHalfTurn = angle => Math.round(angle - 360 * Math.round(angle / 360));

// The keys that turn `camera` about its target.
function orbit({ azimuth, elevation, position, target }, right, up) {
  const tilt = from => Math.round(clamp(from + up, -89, 89));
  if (!position) return { "camera.azimuth": withinHalfTurn(azimuth + right), "camera.elevation": tilt(elevation) };
  const [x, y, z] = position.map((value, i) => value - target[i]), distance = Math.hypot(x, y, z);
  const a = Math.atan2(x, z) + radians(right), e = radians(tilt(degrees(Math.asin(y / distance))));
  const direction = [Math.sin(a) * Math.cos(e), Math.sin(e), Math.cos(a) * Math.cos(e)];
  return { "camera.position": direction.map((value, i) => rounded(target[i] + distance * value, 7)) };
}

let drag = null, pointer = null;
const showPixel = latestOnly(async () => {
  const side = Number(compared !== "" && 100 * pointer?.u < wipe.percent);
  const isKnown = pointer && !(side && comparesImage());
  const [r, g, b] = isKnown ? await (await ask(`pixel?side=${side}&u=${pointer.u}&v=${pointer.v}`)).json() : [];
  byId("pixel").textContent = pointer && r !== undefined ? `linear ${[r, g, b].map(x => x?.toFixed(3) ?? "NaN").join("  ")}` : "";
});

const stack = byId("stack");
stack.onpointerdown = event => {
  if (!scene) return;
  drag = { x: event.clientX, y: event.clientY, from: scene, turnsLight: event.shiftKey || event.button === 2 };
  stack.setPointerCapture(event.pointerId);
};
stack.onpointermove = event => {
  const box = stack.getBoundingClientRect();
  pointer = { u: clamp((event.clientX - box.left) / box.width, 0, 1).toFixed(5), v: clamp((event.clientY - box.top) / box.height, 0, 1).toFixed(5) };
  if (!drag) return showPixel();
  const across = 240 * (event.clientX - drag.x) / box.width, down = 240 * (event.clientY - drag.y) / box.width;
  look(drag.turnsLight ? { light_rotation: withinHalfTurn(drag.from.light_rotation + across) } : orbit(drag.from.camera, -across, down));
};
stack.onpointerup = stack.onpointercancel = () => { drag = null; };
stack.onpointerleave = () => { pointer = null; showPixel(); };
stack.oncontextmenu = event => event.preventDefault();
stack.onwheel = event => {
  event.preventDefault();
  const zoom = state.look["camera.zoom"] ?? scene?.camera.zoom ?? 1;
  look({ "camera.zoom": rounded(clamp(zoom * Math.exp(-clamp(event.deltaY, -100, 100) / 700), 0.1, 100), 4) });
};

function forgetLook(pattern) {
  for (const key of Object.keys(state.look)) if (pattern.test(key)) delete state.look[key];
}

byId("shading").append(...pageData.shadings.map(value => make("button", { value }, value)));
byId("shading").onclick = ({ target: { value } }) => {
  // Only forward shading can do without shadows, or work in gamma space.
  forgetLook(/^render\.(shadows|color_space)/);
  if (value === "path" && scene.has_forward_keys) Object.assign(state.look, { "render.shadows": null, "render.color_space": null });
  if (value) look({ "render.shading": value });
};
for (const key of ["shape", "environment"]) byId(key).oninput = () => { state[key] = byId(key).chosen(); update(); };
byId("view").oninput = () => look({ "render.view": byId("view").chosen() });
byId("size").oninput = () => {
  const width = byId("size").chosen();
  look({ "render.width": width, "render.height": Math.max(1, Math.round(width * scene.height / scene.width)) });
};
byId("turn").oninput = () => look({ light_rotation: byId("turn").valueAsNumber });
byId("exposure").oninput = () => look({ "render.exposure": byId("exposure").valueAsNumber });
byId("home").onclick = stack.ondblclick = () => { forgetLook(/^(camera|light|render\.exposure)/); update(); };
byId("compare").oninput = () => {
  compared = byId("compare").chosen();
  otherShown = "";
  byId("other").hidden = compared === "";
  if (compared === "") wipe.hide();
  else wipe.show(byId("other"), byId("compare").selectedOptions[0].text, "current");
  showOther();
};
byId("lobes").onclick = () => {
  byId("lobes").ariaPressed = byId("plot").hidden;
  byId("plot").hidden = !byId("plot").hidden;
  showPlot();
};
byId("input").oninput = () => {
  if (!hasEdits() || confirm("Discard your unsaved changes?")) {
    state.input = byId("input").chosen();
    forgetEdits();
    // The new input may be broken, and then has no controls to replace these.
    byId("controls").replaceChildren();
    layout = byId("description").textContent = "";
    forgetLook(/^camera\.(position|azimuth|elevation)/);
    say("");
    update();
  }
  listFiles();
};
byId("material").oninput = () => { materialIndex = byId("material").chosen(); showControls(); showEdits(); showPlot(); };
byId("controls").onchange = () => { gesture = null; };
byId("undo").onclick = () => step(undos, redos);
byId("redo").onclick = () => step(redos, undos);
byId("save").onclick = save;
byId("keep").onclick = () => { state.version = scene.version; say(""); showEdits(); };
byId("discard").onclick = () => edit({}, () => { state.edits = {}; });
byId("copy").onclick = async () => {
  say(scene.command);
  await navigator.clipboard.writeText(scene.command);
  say("Copied the command");
};
onkeydown = event => {
  if (!(event.ctrlKey || event.metaKey) || event.target.typing && event.key !== "s") return;
  const action = { s: "save", z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  byId(action).onclick();
};
onbeforeunload = event => { if (hasEdits()) event.preventDefault(); };
onfocus = listFiles;

listFiles().then(update);
follow(0, byId("picture"), onFrame);
follow(1, byId("other"), frame => { if (frame.fault && compared !== "") say(frame.fault.split("\n")[0]); });
