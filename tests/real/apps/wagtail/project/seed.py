from io import BytesIO

from django.core.files.base import ContentFile
from django.core.files.images import ImageFile
from news.models import Advert, Article, Section
from PIL import Image as Picture
from wagtail.documents.models import Document
from wagtail.images.models import Image
from wagtail.models import Site

ARTICLES = ["Ferry timetable changes", "Lighthouse reopens", "Market moves indoors", "Regatta results"]
IMAGES = {"Fishing boats": "navy", "Old pier": "teal", "Town hall": "maroon"}


def populate(admin):
    news = Site.objects.get().root_page.add_child(instance=Section(title="News"))
    for title in ARTICLES:
        article = Article(title=title, summary="From our reporter", body="<p>More to follow.</p>", owner=admin)
        news.add_child(instance=article).save_revision().publish()

    for title, colour in IMAGES.items():
        png = BytesIO()
        Picture.new("RGB", (320, 240), colour).save(png, "PNG")
        Image.objects.create(title=title, file=ImageFile(png, name=f"{colour}.png"))

    Document.objects.create(title="Style guide", file=ContentFile(b"Be brief.", name="style-guide.txt"))
    Advert.objects.create(text="Boat hire by the hour", weight=5)
