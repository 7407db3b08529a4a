from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Author(Named):
    pass


class Publisher(Named):
    pass


class Genre(Named):
    pass


class Book(models.Model):
    Format = models.TextChoices("Format", "Paperback Hardback Audiobook")

    title = models.CharField(max_length=100, unique=True)
    author = models.ForeignKey(Author, models.PROTECT)
    publisher = models.ForeignKey(Publisher, models.SET_NULL, null=True, blank=True)
    format = models.CharField(max_length=20, choices=Format.choices, default=Format.Paperback)
    price = models.DecimalField(max_digits=6, decimal_places=2)
    stock = models.PositiveIntegerField(default=0)
    in_print = models.BooleanField(default=True)
    genres = models.ManyToManyField(Genre, blank=True)

    class Meta:
        ordering = ["title"]

    def __str__(self):
        return self.title


class Order(models.Model):
    customer = models.CharField(max_length=100)
    placed_on = models.DateField()
    deliver_on = models.DateField()

    def __str__(self):
        return f"Order for {self.customer}"


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    book = models.ForeignKey(Book, models.PROTECT)
    quantity = models.PositiveIntegerField(default=1)

    def __str__(self):
        return str(self.book)
