"""`manage.py seed` makes a project's database in the current folder, and `manage.py serve PORT` serves it."""

import sys
from datetime import timedelta
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.utils import timezone


def migrate():
    # Migrations name those of the installed version, so they are made here and not kept with the project.
    sys.path.append(str(Path.cwd()))
    for app, module in settings.MIGRATION_MODULES.items():
        Path(module).mkdir()
        Path(module, "__init__.py").touch()
        call_command("makemigrations", app, verbosity=0)
    call_command("migrate", run_syncdb=True, verbosity=0)


def seed(password, session_key):
    from django.contrib import auth
    from django.contrib.sessions.backends.db import SessionStore
    from django.contrib.sessions.models import Session

    migrate()
    admin = auth.get_user_model().objects.create_superuser("admin", "admin@example.com", password)
    # With a session in the seed, signing in is only setting a cookie.
    session = {
        auth.SESSION_KEY: str(admin.pk),
        auth.BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
        auth.HASH_SESSION_KEY: admin.get_session_auth_hash(),
    }
    Session.objects.create(
        session_key=session_key,
        session_data=SessionStore().encode(session),
        expire_date=timezone.now() + timedelta(days=3650),
    )
    import_module("seed").populate(admin)


def serve(port):
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers import basehttp
    from django.core.wsgi import get_wsgi_application

    # The defaults drop connections when a page asks for many files at once, and hold each reply for 40 ms.
    basehttp.WSGIServer.request_queue_size = 128
    basehttp.WSGIRequestHandler.disable_nagle_algorithm = True
    basehttp.run("127.0.0.1", int(port), StaticFilesHandler(get_wsgi_application()), threading=True)


if __name__ == "__main__":
    django.setup()
    {"seed": seed, "serve": serve}[sys.argv[1]](*sys.argv[2:])
