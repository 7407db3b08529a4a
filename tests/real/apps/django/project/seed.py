from datetime import date
from itertools import product

from shop.models import Author, Book, Genre, Order, Publisher


def create(model, names):
    return [model.objects.create(name=name) for name in names]


def populate(admin):
    # More authors than the autocomplete's first page holds, and more books than the list's.
    first_names = "Alice Bruno Chloe Dmitri Elena Farid Greta Hiro".split()
    authors = create(Author, map(" ".join, product(first_names, "Berg Costa Novak Okafor".split())))
    publishers = create(Publisher, ["Anchor House", "Beacon Books", "Compass Press"])
    genres = create(Genre, "Biography Crime Fantasy History Poetry Romance Science Travel".split())

    adjectives = "Amber Broken Crimson Distant Golden Hidden Last Silent Winter".split()
    books = {}
    for at, title in enumerate(map(" ".join, product(adjectives, "Bridge Garden Harbour Letters River".split()))):
        books[title] = Book.objects.create(
            title=title,
            author=authors[at % len(authors)],
            publisher=publishers[at % len(publishers)],
            format=Book.Format.values[at % 3],
            price=f"{5 + at * 7 % 45}.50",
            stock=at * 5 % 17,
            in_print=at % 4 != 3,
        )
        books[title].genres.add(genres[at % len(genres)])

    for at, customer in enumerate(["Maya Patel", "Noah Fischer", "Olga Ivanova", "Pedro Alves"]):
        order = Order.objects.create(
            customer=customer, placed_on=date(2024, 3, 4 + at), deliver_on=date(2024, 3, 18 + at)
        )
        for quantity, title in enumerate(["Amber Bridge", "Golden River", "Silent Garden"], 1):
            order.line_set.create(book=books[title], quantity=quantity)
