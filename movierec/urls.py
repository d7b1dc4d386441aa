from django.contrib import admin
from django.urls import include, path

from movierec.operations.metrics import metrics

admin.autodiscover()

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/", include("movierec.api.urls")),
    path("metrics", metrics, name="metrics"),
    path("", include("movierec.pages.urls")),
]
