"""The labels and tooltips of `render.job.FORMATS`. Files store a choice by its position, so new ones go last."""

FILM_FORMATS = {
    "mp4": ("MP4", "H.264 video, which plays anywhere"),
    "webm": ("WebM", "VP9 video, which can be transparent"),
    "frames": ("PNG Frames", "A folder with a picture for each frame"),
    "still": ("Still", "A PNG of the current frame"),
}
