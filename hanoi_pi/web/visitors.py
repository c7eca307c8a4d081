"""The figures behind the page's charts."""

import asyncio
import threading
from concurrent.futures import Future
from datetime import datetime, timedelta

from aiohttp import web

from hanoi_pi.statistics.database import StatisticsError
from hanoi_pi.statistics.figures import Figures
from hanoi_pi.statistics.reading import read_summary
from hanoi_pi.web.backend import Backend

CHART_DAYS = 28


class Visitors:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._reading: asyncio.Future[dict[str, object]] | None = None

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/visitors.json", self._serve)]

    async def _serve(self, request: web.Request) -> web.Response:
        """Pages that ask together share one reading, on a thread that cannot delay the exit."""
        if self._reading is None or self._reading.done():
            result: Future[dict[str, object]] = Future()
            result.set_running_or_notify_cancel()
            self._reading = asyncio.wrap_future(result)
            threading.Thread(target=self._read, args=(result,), name="chart", daemon=True).start()
        return web.json_response(await asyncio.shield(self._reading))

    def _read(self, result: Future[dict[str, object]]) -> None:
        try:
            result.set_result(self._chart())
        except StatisticsError as error:
            result.set_result({"error": str(error)})
        except Exception as error:
            result.set_exception(error)

    def _chart(self) -> dict[str, object]:
        if (path := self._backend.remote.setup().stats_path) is None:
            return {"error": "This exhibit keeps no visitor figures."}
        today = datetime.now(self._backend.settings.hours.zone).date()
        days = [today - timedelta(ago) for ago in reversed(range(CHART_DAYS))]
        summary = read_summary(path, days[0], today)
        daily = {day: summary.days.get(day, Figures()) for day in days}
        total = summary.total
        return {
            "days": [
                {"day": day.isoformat(), "shows": sums.shows, "games": sums.games}
                for day, sums in daily.items()
            ],
            "hours": summary.visits_by_hour,
            "visits": total.visits,
            "games": total.games,
            "won": total.games_won,
            "seconds": total.seconds,
        }
