"""Array types, and their JSON form."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator


def _finite(values: Any) -> NDArray[np.float64]:
    try:
        array = np.array(values, dtype=float)
    except TypeError:
        raise ValueError("it must be a list of numbers") from None
    if not np.isfinite(array).all():
        raise ValueError("every number must be finite")
    return array


Array = Annotated[NDArray[Any], PlainValidator(_finite), PlainSerializer(np.ndarray.tolist)]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
