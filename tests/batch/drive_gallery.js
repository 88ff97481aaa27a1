// Uses a batch's page as a person would, and puts the outcome in its title.
"use strict";
window.addEventListener("load", async () => {
  const get = id => document.getElementById(id);
  const pause = milliseconds => new Promise(resume => setTimeout(resume, milliseconds));
  const enter = (id, value) => { get(id).value = value; get(id).dispatchEvent(new Event("input")); };
  const pictures = () => [...get("cards").querySelectorAll("img")];
  const cards = () => get("cards").childElementCount;
  const shows = (image, file) => image.src.includes(`/${file}.png`);
  const loads = image => new Promise(resolve => {
    Object.assign(new Image(), { onload: () => resolve(true), onerror: () => resolve(false), src: image.src });
  });
  const drag = (image, widths) => {
    for (const [type, share] of [["pointerdown", 0], ["pointermove", widths], ["pointerup", widths]])
      image.dispatchEvent(new PointerEvent(type, { clientX: 500 + share * image.offsetWidth }));
  };
  const failures = [];
  const expect = (what, holds) => { if (!holds) failures.push(what); };

  expect("count", get("count").textContent === "1000 in all");
  expect("only the first cards are made", cards() > 20 && cards() < 200);
  expect("names are text", get("cards").textContent.includes("<img src=x") && pictures().length === 3);
  expect("frames load", (await Promise.all(pictures().map(loads))).every(Boolean));

  const tiles = [...get("cards").children];
  expect("failed tiles come last, with their reason", tiles.slice(0, 3).every(tile => tile.querySelector("img")) && tiles[3].textContent.includes("fong"));

  const first = cards();
  scrollTo(0, document.body.scrollHeight);
  dispatchEvent(new Event("scroll"));
  expect("scrolling adds cards", cards() > first);

  enter("search", "Z99");
  expect("search by name", cards() === 7);
  enter("search", "model=phong gloss=77");
  expect("search by parameter", cards() === 1 && get("count").textContent === "1 of 1000");

  const [jade] = pictures();
  drag(jade, 0.5);
  expect("drag", shows(jade, "jade/0003") && await loads(jade) && !get("details").open);
  drag(jade, -0.75);
  expect("drag past the start", shows(jade, "jade/0006"));

  enter("search", "");
  enter("turn", 180);
  expect("turn all", pictures().every(image => shows(image, "0004")));

  drag(pictures()[2], 0);
  expect("parameters", get("details").open && get("values").textContent.includes("gloss77"));
  get("play").click();
  await pause(750);
  expect("play", shows(get("large"), "jade/0005"));
  get("previous").click();
  expect("previous", shows(get("large"), "clay/0005") && get("name").textContent === "clay");
  get("close").click();

  get("failures").click();
  get("cards").querySelector("button").click();
  expect("failures", get("count").textContent === "997 of 1000" && get("problem").textContent.includes("fong"));

  document.title = failures.length ? `failed: ${failures}` : ["all", "checks", "passed"].join(" ");
});
