"""Seeded random queries over the whole language."""

from pragpref.maps.language.terms import HALVES, Term, keyval, term


def random_query(rng, tags, areas, *, with_and=False):
    def maybe(make, chance=0.3):
        return make() if rng.random() < chance else None

    def condition():
        group = maybe(lambda: rng.choice(["or", "and"] if with_and else ["or"]), 0.25)
        members = [keyval(*tag) for tag in rng.sample(tags, 2)]
        return term(group, *members) if group else members[0]

    def selection():
        area = maybe(lambda: term("area", keyval("name", rng.choice(areas))))
        return [area, term("nwr", condition(), maybe(condition, 0.15))]

    def topx():
        return term("topx", Term(str(rng.randint(1, 4))))

    def asked():
        findkey = term("findkey", rng.choice(["name", "cuisine", "phone"]), maybe(topx))
        others = [Term("count"), term("latlong", maybe(topx)), term("least", topx())]
        return rng.choice([*others, findkey, term("nodup", findkey)])

    def query(is_around):
        body = selection()
        if is_around:
            reach = term("maxdist", Term(rng.choice(["150", "400", "WALKING_DIST", "DIST_INTOWN"])))
            centre = maybe(lambda: [term("area", keyval("name", rng.choice(areas)))], 0.1)
            ends = term("center", *centre or selection()), term("search", *body)
            body = [term("around", *ends, reach, maybe(topx))]
        body = maybe(lambda: [term(rng.choice(HALVES), *body)]) or body
        return term("query", *body, term("qtype", asked(), maybe(asked, 0.2)))

    if rng.random() < 0.8:
        return query(rng.random() < 0.5)
    ends = [query(True)] if rng.random() < 0.5 else [query(False), query(False)]
    unit = maybe(lambda: term("unit", Term(rng.choice(["km", "mi"]))))
    return term("dist", *ends, unit, maybe(lambda: term("for", rng.choice(["walk", "car"]))))
