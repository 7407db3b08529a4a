from django.db import models
from wagtail.admin.panels import FieldPanel
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet


class Section(Page):
    template = "news/page.html"
    subpage_types = ["news.Article"]


class Article(Page):
    summary = models.CharField(max_length=200)
    body = RichTextField(blank=True)
    photo = models.ForeignKey("wagtailimages.Image", models.SET_NULL, null=True, blank=True, related_name="+")

    template = "news/page.html"
    content_panels = Page.content_panels + [FieldPanel("summary"), FieldPanel("body"), FieldPanel("photo")]


@register_snippet
class Advert(models.Model):
    text = models.CharField(max_length=200)
    weight = models.PositiveIntegerField()

    def __str__(self):
        return self.text
