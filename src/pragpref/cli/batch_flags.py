"""`pragpref parse --batch-api`: its flags, and what it shows while batches run."""

from functools import cache
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pragpref.cli.console import err, out
from pragpref.core.errors import counted

if TYPE_CHECKING:
    from pragpref.parsing.llm.batches.run import BatchProgress, BatchRun


class BatchFlags(BaseModel):
    model_config = ConfigDict(title="Batch API", frozen=True)

    batch_api: bool = Field(
        False, description="Use OpenAI's or Anthropic's batch API: half the price, within a day."
    )
    wait: bool = Field(
        True, description="Wait for the batches. Otherwise leave, and run again for the output."
    )
    batch_status: bool = Field(False, description="Only show the state of this input's batches.")
    batch_cancel: bool = Field(False, description="Only cancel this input's batches.")
    batch_size: int | None = Field(
        None, ge=1, description="The most requests in a batch, if fewer than the provider allows."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.used and (self.batch_size or not self.wait):
            raise ValueError("--no-wait and --batch-size need --batch-api")
        return self

    @property
    def used(self) -> bool:
        return self.batch_api or self.only_asks

    @property
    def only_asks(self) -> bool:
        return self.batch_status or self.batch_cancel

    def carry_out(self, job: "BatchRun[Any]") -> bool:
        """Do what the flags ask, and return whether the output is now to be written."""
        if self.only_asks:
            progress = job.cancel() if self.batch_cancel else job.progress()
            for batch, status, done, requests in progress.batches:
                out.print(f"{batch}  {status}  {done:,} of {requests:,} done", soft_wrap=True)
            out.print(_summary(progress), soft_wrap=True)
            if self.batch_cancel and not progress.finished:
                err.print("A run with --batch-api collects what was done, and submits the rest.")
            return False
        if self.wait:
            say_once = cache(err.print)
            waiting = "Waiting. If this is interrupted, the same command takes the batches up."
            job.wait(lambda progress: (say_once(waiting), say_once(_summary(progress))))
            return True
        if not (progress := job.advance()).finished:
            err.print(f"{_summary(progress)}. Run the same command later for the output.")
        return progress.finished


def _summary(progress: "BatchProgress") -> str:
    done = sum(done for _, _, done, _ in progress.batches)
    batches = counted(len(progress.batches), "batch", "batches")
    return (
        f"{counted(progress.submitted, 'request')} in {batches}, {done:,} of them done and "
        f"{max(progress.submitted - done, 0):,} unanswered; "
        f"{progress.unsent:,} unsent, {progress.failed:,} failed"
    )
