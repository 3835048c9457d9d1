"""What a reader would see wrong in a figure, from the extents of its own text."""

import itertools

from matplotlib.text import Text


def drawn_texts(figure):
    figure.canvas.draw()
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text().strip()]
    return list(dict.fromkeys(texts))


def faults(figure, least_points=7):
    """Text that is too small, is cut off, or lies on other text or on a panel to which it does not belong."""
    boxes = [(text, text.get_window_extent().padded(-0.5)) for text in drawn_texts(figure)]
    found = []
    for text, box in boxes:
        if text.get_fontsize() < least_points:
            found.append(f"small: {text.get_text()!r}")
        if not all(figure.bbox.contains(*corner) for corner in box.get_points()):
            found.append(f"clipped: {text.get_text()!r}")
        if any(box.overlaps(axes.bbox) and text not in axes.texts for axes in figure.axes):
            found.append(f"on a panel: {text.get_text()!r}")
    for (first, box), (second, other) in itertools.combinations(boxes, 2):
        if box.overlaps(other):
            found.append(f"overlap: {first.get_text()!r} and {second.get_text()!r}")
    return found
