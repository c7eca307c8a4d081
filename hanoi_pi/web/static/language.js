import { remembered } from "./dom.js";
import { WORDS } from "./words.js";

const choice = remembered("language");
const language = () => document.documentElement.lang;

export function say(key, ...values) {
  const text = WORDS[key]?.[language() === "ja" ? 1 : 0] ?? key;
  return text.replace(/\{(\d)\}/g, (_, place) => values[place]);
}

/** Takes a number or a string of digits. One too long to read is given as a power of ten. */
export function count(value) {
  const digits = String(value);
  if (digits.length > 20) return `${digits[0]}.${digits.slice(1, 3)}×10^${digits.length - 1}`;
  return BigInt(digits).toLocaleString(language());
}

export function ago(seconds) {
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const [unit, size] = units.find(([, size]) => seconds >= size) ?? ["second", 1];
  const format = new Intl.RelativeTimeFormat(language(), { numeric: size > 1 ? "always" : "auto" });
  return format.format(-Math.max(0, Math.floor(seconds / size)), unit);
}

export function shortDate(isoDay) {
  const style = { month: "short", day: "numeric", timeZone: "UTC" };
  return new Date(isoDay).toLocaleDateString(language(), style);
}

export function translate() {
  document.title = say("name");
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = say(node.dataset.text, node.dataset.value);
  }
  for (const node of document.querySelectorAll("[data-label]")) {
    node.setAttribute("aria-label", say(node.dataset.label, node.dataset.value));
  }
}

export function switchLanguage() {
  choice.set(language() === "ja" ? "en" : "ja");
  document.documentElement.lang = choice.get();
}

document.documentElement.lang = choice.get() ?? language();
