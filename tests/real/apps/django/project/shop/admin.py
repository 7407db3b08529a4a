from django.contrib import admin

from .models import Author, Book, Genre, Line, Order, Publisher

admin.site.register([Author, Genre, Publisher], search_fields=["name"])


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ["title", "author", "format", "price", "stock", "in_print"]
    list_editable = ["price", "stock"]
    list_filter = ["format", "in_print"]
    list_per_page = 20
    search_fields = ["title", "author__name"]
    autocomplete_fields = ["author"]
    filter_horizontal = ["genres"]
    actions = ["discontinue"]

    @admin.action(description="Mark selected books as out of print")
    def discontinue(self, request, books):
        self.message_user(request, f"{books.update(in_print=False)} books are now out of print.")


class LineInline(admin.TabularInline):
    model = Line
    extra = 0


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ["customer", "placed_on", "deliver_on"]
    date_hierarchy = "placed_on"
    inlines = [LineInline]
