import { byId, element, setText } from "./dom.js";
import { count, say, shortDate } from "./language.js";

const REFRESH_SECONDS = 20;
// A visit reaches the file a moment after it ends.
const WRITE_MS = 1500;

export class Visitors {
  #figures = null;
  #fetchedAt = -Infinity;
  #visits = null;
  #timer = 0;

  follow({ now, visits }) {
    if (Math.abs(now - this.#fetchedAt) >= REFRESH_SECONDS) {
      this.#fetchedAt = now;
      this.#fetch();
    }
    if (visits !== (this.#visits ?? visits)) {
      this.#timer ||= setTimeout(() => {
        this.#timer = 0;
        this.#fetch();
      }, WRITE_MS);
    }
    this.#visits = visits;
  }

  render() {
    if (!this.#figures) return;
    const { error, days, hours, visits, games, won, seconds } = this.#figures;
    byId("no-figures").hidden = !error;
    byId("figures").hidden = Boolean(error);
    setText("no-figures", error ?? "");
    if (error) return;
    setText("today", count(days.at(-1).shows + days.at(-1).games));
    setText("four-weeks", count(visits));
    setText("won", games ? `${Math.round((100 * won) / games)}%` : "–");
    setText("average", visits ? say("seconds", count(Math.round(seconds / visits))) : "–");
    drawChart("by-day", days.map(dayColumn));
    drawChart("by-hour", hours.map(hourColumn));
  }

  async #fetch() {
    try {
      this.#figures = await (await fetch("visitors.json")).json();
    } catch {
      // The header already says that the exhibit is out of reach; the old chart stays.
      return;
    }
    this.render();
  }
}

function dayColumn({ day, shows, games }, place) {
  return { name: shortDate(day), named: place % 7 === 6, parts: { shows, games } };
}

function hourColumn(visits, hour) {
  return { name: `${hour}:00`, named: hour % 6 === 3, parts: { visits } };
}

function drawChart(id, columns) {
  const sums = columns.map(({ parts }) => Object.values(parts).reduce((sum, part) => sum + part));
  const most = Math.max(1, ...sums);
  const nodes = columns.map(({ name, named, parts }, place) => {
    const entries = Object.entries(parts);
    const title = [name, ...entries.map(([kind, part]) => `${say(kind)} ${count(part)}`)].join(", ");
    const classes = place === sums.lastIndexOf(most) ? "column peak" : "column";
    return element(
      "div",
      { class: classes, role: "img", title },
      ...entries.filter(([, part]) => part).map(([kind, part]) => bar(kind, part / most)),
      element("b", {}, count(sums[place])),
      element("small", {}, named ? name : ""),
    );
  });
  byId(id).replaceChildren(...nodes);
}

function bar(kind, share) {
  const node = element("i", { class: kind });
  node.style.height = `max(1px, ${100 * share}%)`;
  return node;
}
