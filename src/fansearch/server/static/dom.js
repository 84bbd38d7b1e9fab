// Building elements. Strings only ever become text, so nothing a provider sends can be markup.

export const $ = (selector) => document.querySelector(selector);

export function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const span = (className, ...children) => el("span", { className }, ...children);

export const isWebUrl = (url) => /^https?:\/\//i.test(url ?? "");

export function link(url, text) {
  if (!isWebUrl(url)) return span("", text);
  return el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

export function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(name, value);
  return element;
}

const hues = new Map();

/** Gives a provider the same colour wherever it appears. */
export function tinted(element, provider) {
  if (!hues.has(provider)) hues.set(provider, (255 + hues.size * 137.5) % 360);
  return styled(element, { "--hue": hues.get(provider) });
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const duration = (seconds) =>
  seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;

export const words = (name) => name.replaceAll("_", " ");
