"""What a job is to do: stages of tasks, each a plain function of input paths, settings and an output folder."""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator
from pydantic_core import to_jsonable_python

from embalign import __version__
from embalign.store.items import LIBRARY, Item

# quick: a few seconds, in a worker that stays warm. read: a user's file, always here and under tighter caps.
# batch: everything long, on the cluster if there is one.
Lane = Literal["quick", "read", "batch"]


class Task(BaseModel):
    name: str = Field(pattern=r"^[^./\\][^/\\]*$")
    function: str
    arguments: dict[str, Any]
    inputs: dict[str, bool]  # the key of each item read, and whether it is the library's
    weight: float = 1


class Plan(BaseModel):
    """The tasks of one stage may run at once, and may read the output of earlier stages.

    `kind` lets a page list its own jobs. `consumes` holds the keys of uploads to delete when they are of no more use.
    `result_id` names a result that must be found without its inputs. Such a result is kept until they are deleted.
    """

    title: str
    stages: list[list[Task]]
    kind: str = "result"
    lane: Lane = "batch"
    consumes: list[str] = []
    result_id: str = ""

    @model_validator(mode="after")
    def _has_distinct_tasks(self) -> Self:
        if not 0 < len(self.tasks) == len({task.name for task in self.tasks}):
            raise ValueError("A plan needs at least one task, and each task a name of its own.")
        return self

    @property
    def tasks(self) -> list[Task]:
        return [task for stage in self.stages for task in stage]

    @property
    def inputs(self) -> list[str]:
        return sorted({key for task in self.tasks for key in task.inputs})

    @property
    def is_common(self) -> bool:
        """Whether its result would be the same for every visitor, and reads nothing private."""
        sources = [public for task in self.tasks for public in task.inputs.values()]
        return self.kind == "result" and bool(sources) and all(sources)

    @property
    def key(self) -> str:
        # A result stored by one release must not answer for another, whose method may differ.
        work = [__version__, *(task.model_dump() for task in self.tasks)]
        return self.result_id or hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()[:32]


def task(name: str, function: Callable[..., Any], /, *, weight: float = 1, **arguments: Any) -> Task:
    """A call of `function(run, **arguments)` in a worker. `name` is a folder name, distinct within the plan.

    An Item, alone or in a list, arrives as its folder. Other arguments travel as JSON, and are converted back to the
    types that the function's annotations give. `weight` is the task's share of the job's time.
    """
    inputs: dict[str, bool] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, Item):
            inputs[value.key] = value.owner == LIBRARY
            return str(value.folder)
        if isinstance(value, Sequence) and not isinstance(value, str):
            return [encode(element) for element in value]
        return to_jsonable_python(value)

    encoded = {parameter: encode(value) for parameter, value in arguments.items()}
    qualified = f"{function.__module__}:{function.__name__}"
    return Task(name=name, function=qualified, arguments=encoded, inputs=inputs, weight=weight)
