"""The flags that say where `pragpref parse` runs."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pragpref.parsing.engines.local import Engine, in_process
from pragpref.parsing.engines.on_ray import RayEngine


class EngineFlags(BaseModel):
    model_config = ConfigDict(title="Engine", frozen=True)

    engine: Literal["local", "ray"] = Field(
        "local", description="Parse in this process, or on Ray's workers."
    )
    ray_address: str | None = Field(
        None,
        description="The cluster to join: HOST:PORT or auto. By default RAY_ADDRESS, and without "
        "that a local Ray is started.",
    )
    workers: int | None = Field(
        None, ge=1, description="The most Ray workers at once. By default one for each core."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.engine != "ray" and (self.ray_address or self.workers):
            raise ValueError("--ray-address and --workers need --engine ray")
        return self

    def open(self) -> Engine:
        return RayEngine(self.ray_address, self.workers) if self.engine == "ray" else in_process
