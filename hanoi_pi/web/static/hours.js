// Today's hours, the next change, and closing that holds.
import { all, byId, onSubmit, setText } from "./dom.js";
import { command, exhibit, show, tell } from "./exhibit.js";
import { moment, say } from "./language.js";

const clock = (minutes) => {
  const ofDay = minutes > 1440 ? minutes - 1440 : minutes;
  return `${Math.floor(ofDay / 60)}:${String(ofDay % 60).padStart(2, "0")}`;
};

function todaysHours(spans) {
  if (!spans) return say("noHours");
  if (!spans.length) return say("closedToday");
  if (spans[0][1] - spans[0][0] >= 1440) return say("allDay");
  return spans.map((span) => span.map(clock).join("–")).join(", ");
}

/** With no opening ahead, as where no hours are set, the first choice is the end of today. */
function firstChoice({ nextOpening, day }) {
  const tomorrow = new Date(new Date(day).getTime() + 86400e3).toISOString().slice(0, 10);
  return nextOpening ?? `${tomorrow} 00:00`;
}

function askUntil(asking) {
  byId("close-until").hidden = !asking;
  byId("hours-hint").hidden = asking;
  byId("close").setAttribute("aria-expanded", asking);
}

show("state", ({ setup, state }) => {
  if (!state) return;
  const { schedule, open, override } = state;
  const rule = schedule.closedUntil ? "until" : (override ?? "auto");
  setText("hours", say(rule === "auto" ? (open ? "open" : "closed") : open ? "openByHand" : "closedByHand"));
  setText("todays-hours", todaysHours(schedule.today));
  const next = schedule.nextChange && moment(schedule.nextChange, schedule.day);
  setText("next-change", next ? say(open ? "closesAt" : "opensAt", next) : say("noChange"));
  const lasts = rule === "auto" && !setup.wake ? "asleep" : rule;
  setText("hours-hint", rule === "auto" && !schedule.today ? "" : say(`lasts.${lasts}`));
  for (const button of all("[data-rule]")) button.setAttribute("aria-pressed", button.dataset.rule.includes(rule));
  const first = moment(firstChoice(schedule), schedule.day);
  setText("first-choice", schedule.nextOpening ? say("nextOpening", first) : say("endOfToday"));
});

for (const button of all("[data-hours]")) {
  button.addEventListener("click", async () => {
    askUntil(false);
    tell("hours-note", await command(button.dataset.hours), null);
  });
}
byId("close").addEventListener("click", () => {
  byId("close-until").reset();
  byId("until").value = firstChoice(exhibit.state.schedule).replace(" ", "T");
  askUntil(byId("close-until").hidden);
  byId("close-until").scrollIntoView({ block: "nearest" });
});
byId("cancel-close").addEventListener("click", () => askUntil(false));
byId("until").addEventListener("input", () => (byId("until-chosen").checked = true));
onSubmit("close-until", async () => {
  const when = byId("until-chosen").checked ? byId("until").value.replace("T", " ") : firstChoice(exhibit.state.schedule);
  if (tell("hours-note", await command(`CLOSE UNTIL ${when}`), null)) askUntil(false);
});
