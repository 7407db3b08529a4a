from django.conf import settings
from django.urls import include, path
from django.views.static import serve

urlpatterns = [
    path("admin/", include("wagtail.admin.urls")),
    path("documents/", include("wagtail.documents.urls")),
    path("media/<path:path>", serve, {"document_root": settings.MEDIA_ROOT}),
    path("bench/", include("bench_urls")),
    path("", include("wagtail.urls")),
]
