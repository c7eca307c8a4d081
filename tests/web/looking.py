"""Reading the page as a person does."""

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

READ_LEDS = """([across, down]) => {
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const pitch = canvas.width / across;
  const centre = (place) => Math.floor((place + 0.5) * pitch);
  return Array.from({ length: down }, (_, y) => Array.from({ length: across }, (_, x) => {
    const at = 4 * (centre(y) * canvas.width + centre(x));
    return [...data.slice(at, at + 3)];
  }));
}"""


def colours(page, size=(32, 8)):
    """The colour at the centre of each LED on the canvas, in rows."""
    return page.evaluate(READ_LEDS, size)


def canvas_art(page, size=(32, 8)):
    rows = colours(page, size)
    return "\n".join("".join("#" if max(led) > 110 else "." for led in row) for row in rows)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def fits_the_screen(page):
    width = page.evaluate("document.documentElement.scrollWidth")
    return width <= page.viewport_size["width"]
