"""Between a chart's values and the pixels of its plot area."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from cutline.analysis.charts import Axis, Range
from cutline.metrics.arrays import Floats

FAR = 1e9  # pixels; Qt draws nothing sensible further out


def scaled(axis: Axis, values: Floats | Range | float) -> Floats:
    """Values as pyqtgraph's view holds them: logarithms on a logarithmic axis, where zero has no place."""
    values = np.asarray(values, dtype=np.float64)
    return np.log10(np.where(values > 0, values, np.nan)) if axis.log else values


def unscaled(axis: Axis, value: float) -> float:
    return 10**value if axis.log else value


def _within_reach(pixels: Floats) -> Floats:
    return np.asarray(np.minimum(np.maximum(pixels, -FAR), FAR))  # quicker than `clip` on so few


@dataclass(frozen=True)
class Frame:
    x: Axis
    y: Axis
    view: tuple[Range, Range]
    """The scaled ranges in view."""
    area: QRectF

    def across(self, values: Floats | float) -> Floats:
        low, high = self.view[0]
        return _within_reach((scaled(self.x, values) - low) / (high - low) * self.area.width())

    def down(self, values: Floats | float) -> Floats:
        low, high = self.view[1]
        return _within_reach((high - scaled(self.y, values)) / (high - low) * self.area.height())

    def x_at(self, point: QPointF) -> float:
        low, high = self.view[0]
        return unscaled(self.x, low + point.x() / self.area.width() * (high - low))

    def nearest_along(self, x: Floats, y: Floats, point: QPointF) -> tuple[float, float]:
        """The fractional index of the spot on a line that is nearest to `point`, and its distance in pixels."""
        corners = self.across(x) + 1j * self.down(y)
        corners = np.append(corners, corners[-1:])
        starts, strides, target = corners[:-1], np.diff(corners), complex(point.x(), point.y())
        along = np.clip(((target - starts) * strides.conj()).real / np.maximum(np.abs(strides) ** 2, 1e-18), 0, 1)
        distances = np.nan_to_num(np.abs(starts + along * strides - target), nan=np.inf)
        if not np.isfinite(distances).any():
            return 0.0, np.inf
        at = int(distances.argmin())
        return at + float(along[at]), float(distances[at])
