"""What a batch is asked to do, and the checks that spare every row from failing for one reason."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from browser_agent.answers.shapes import schema_shape
from browser_agent.batch.reports.places import Places
from browser_agent.batch.rows import Row
from browser_agent.browser.launch.chrome import check_can_start
from browser_agent.browser.launch.storage_state import read_storage_state
from browser_agent.errors import SetupError
from browser_agent.identity.gallery import Gallery
from browser_agent.model.endpoint import endpoints_of
from browser_agent.model.providers import check_configured
from browser_agent.model.spending import Spending
from browser_agent.net.route import Route
from browser_agent.replay.mode import Mode
from browser_agent.replay.recording import INDEX, is_bare_har, load
from browser_agent.routines.file import Routine
from browser_agent.safety.redaction import parse_secret
from browser_agent.settings import Settings, environment

MAX_WORKERS = 64


def default_workers(encoding: str | None) -> int:
    text = environment(encoding).get("BROWSER_AGENT_WORKERS", "1")
    try:
        return int(text)
    except ValueError:
        raise SetupError(f"BROWSER_AGENT_WORKERS must be a whole number, not {text!r}.") from None


@dataclass(frozen=True)
class Plan:
    file: Path
    out: Path
    settings: Settings
    workers: int = 1
    retry_failed: bool = False
    csv: Path | None = None
    sheet: str | None = None
    url: str | None = None
    gallery: Path | None = None
    schema: Path | None = None
    cite: bool = False
    routine: Path | None = None

    def __post_init__(self) -> None:
        settings = self.settings
        if not 1 <= self.workers <= MAX_WORKERS:
            raise SetupError(f"--workers must be between 1 and {MAX_WORKERS}.")
        if settings.profile and self.workers > 1:
            raise SetupError("Only one Chrome at a time can use a --profile. Use --workers 1, or log in with --secret.")
        if settings.session is not None or settings.step:
            raise SetupError("Rows run apart and unattended. Unset BROWSER_AGENT_SESSION and BROWSER_AGENT_STEP.")
        if self.url and settings.no_browser:
            raise SetupError("--url needs the browser, and --no-browser turns it off.")
        if self.routine:
            self._check_fits_routine()
        elif settings.heal and not settings.replay:
            raise SetupError("--heal needs --replay or --routine.")
        try:
            self._check_paths()
        except OSError as error:
            raise SetupError(f"Cannot use {error.filename}: {error.strerror}.") from error

    @property
    def routine_name(self) -> str | None:
        return self.routine.name if self.routine else None

    @cached_property
    def inputs(self) -> list[str] | None:
        """Those that the routine had at the start. None for tasks and claims."""
        return Routine.load(self.routine, self.settings.encoding).inputs if self.routine else None

    def read_routine(self) -> Routine:
        """Afresh for each row, so that it gains from the repair that an earlier one made."""
        assert self.routine
        routine = Routine.load(self.routine, self.settings.encoding)
        if set(routine.inputs) != set(self.inputs or ()):
            raise SetupError(f"The inputs of {self.routine} changed while the batch ran. Run the command again.")
        routine.check_inputs(dict.fromkeys(routine.inputs, ""))
        granted = {parse_secret(secret)[0] for secret in self.settings.secret}
        if missing := [name for name in routine.secrets if name not in granted]:
            options = " ".join(f"--secret {name}@HOST" for name in missing)
            raise SetupError(f"{self.routine} types a secret, which no file can grant. Pass {options}.")
        return routine

    @property
    def may_ask_model(self) -> bool:
        return self.settings.heal if self.routine else Mode.of(self.settings).may_ask_model

    def recordings_of(self, row: Row) -> dict[str, Path]:
        """The row's own `record` and `replay`. A bare HAR file serves every row."""
        record, replay = self.settings.record, self.settings.replay
        folders = {"record": record / row.folder_name} if record else {}
        return folders | ({"replay": replay if is_bare_har(replay) else replay / row.folder_name} if replay else {})

    def check_can_run(self, rows: list[Row], spending: Spending) -> None:
        settings = self.settings
        route = Route.of(settings)
        if self.may_ask_model:
            check_configured(settings)
            spending.check_can_price(endpoints_of(settings, route))
        if settings.replay and is_bare_har(settings.replay):
            load(settings.replay, settings.encoding)
        elif settings.replay and not any(settings.replay.glob(f"*/{INDEX}")):
            raise SetupError(f"There are no recordings of rows in {settings.replay}. Make them with `batch --record`.")
        if settings.storage_state:
            read_storage_state(settings.storage_state, settings.encoding)
        if self.routine:
            self.read_routine()
        if self.schema:
            schema_shape(self.schema, settings.encoding)
        if self.gallery:
            Gallery(self.gallery.expanduser())
        may_need_pages = self.url or any(row.url or row.facts or not row.claim for row in rows)
        gallery_may_do = self.gallery and not may_need_pages
        if not settings.no_browser and not gallery_may_do:
            check_can_start(settings, route)

    def _check_fits_routine(self) -> None:
        settings = self.settings
        given = {"--record": settings.record, "--replay": settings.replay, "--no-browser": settings.no_browser}
        for option, value in (given | {"--gallery": self.gallery, "--cite": self.cite}).items():
            if value:
                raise SetupError(f"--routine runs its file's code on the live site, so it takes no {option}.")

    def _check_paths(self) -> None:
        roles = {self.file.resolve(): "the input file"}
        if self.routine:
            roles[self.routine.resolve()] = "the routine"
        usual = Places(self.out, self.out.stem)
        if self.csv and self.csv.resolve() == usual.reports.resolve():
            raise SetupError(f"{self.csv} cannot be both the folder of reports and --csv.")
        for role, path in {"--out": self.out, "the summary": usual.summary, "--csv": self.csv}.items():
            if path is None:
                continue
            if path.exists() and not path.is_file():
                raise SetupError(f"{path} is not a file, so it cannot be {role}.")
            if (other := roles.setdefault(path.resolve(), role)) != role:
                raise SetupError(f"{path} cannot be both {other} and {role}.")
        if self.csv and not self.csv.parent.is_dir() and self.csv.parent != self.out.parent:
            raise SetupError(f"--csv {self.csv}: there is no folder {self.csv.parent}.")
