from bench_settings import *

INSTALLED_APPS += ["django.contrib.admin", "shop"]
