"""Seeds a new database and serves it: `python -m tests.apps.marina DATABASE PORT [MODULE:PATCH] [--club] [--ledger]`."""

import argparse
import pkgutil
import secrets
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.db import transaction

from tests.apps.app import HOST

CONTRIB = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")


def configure(database: Path, apps: list[str]) -> None:
    settings.configure(
        SECRET_KEY=secrets.token_hex(),
        ALLOWED_HOSTS=[HOST],
        ROOT_URLCONF="tests.apps.marina.urls",
        INSTALLED_APPS=[*apps, *(f"django.contrib.{name}" for name in CONTRIB)],
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [database.parent / "templates"],
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.auth.context_processors.auth",
                        "django.contrib.messages.context_processors.messages",
                    ]
                },
            }
        ],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        # The default hasher would add half a second of noise to every timed login.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        MEDIA_ROOT=database.parent / "media",
        STATIC_URL="/static/",
        TIME_ZONE="UTC",
    )
    django.setup()


def main(database: str, port: str, patch: str | None, club: bool, ledger: bool) -> None:
    apps = ["tests.apps.marina"]
    if club:
        apps.append("tests.apps.marina.club")
    if ledger:
        apps.append("tests.apps.marina.ledger")
    configure(Path(database), [*apps, "import_export"] if ledger else apps)
    call_command("migrate", run_syncdb=True, verbosity=0)
    with transaction.atomic():
        for app in apps:
            import_module(f"{app}.seed").seed()  # Models can be imported only once Django is set up.
    if patch:
        pkgutil.resolve_name(patch)(import_module("tests.apps.marina.admin"))
    run(HOST, int(port), StaticFilesHandler(get_wsgi_application()), threading=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("database")
    parser.add_argument("port")
    parser.add_argument("patch", nargs="?")
    parser.add_argument("--club", action="store_true")
    parser.add_argument("--ledger", action="store_true")
    main(**vars(parser.parse_args()))
