"""General English: the words that carry a preference, whatever it is about.

Phrases are written without apostrophes, and match in any regular inflection. Where two entries
share a stem ("like", "likely"), the one that is spelled as in the text wins.
"""

from dataclasses import dataclass
from typing import Literal

from pragpref.core.parse import Strength

Role = Literal[
    # What is spoken of.
    "feature", "group", "others", "amount", "word", "filler", "option",
    # How much of it.
    "scale", "middle", "bound", "about",
    # What the speaker thinks of it.
    "verb", "judge", "matter", "indifferent", "mind", "not", "degree", "too", "enough", "any",
    "all", "is", "same", "attention",
    # What joins one clause to the next.
    "and", "or", "comma", "subject", "stop", "but", "rival", "despite", "other", "except",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Cue:
    """The part that a phrase plays. `kind` tells apart phrases of one role."""

    role: Role
    sign: int = 0
    strength: Strength = "normal"
    kind: str = ""


UNKNOWN = Cue("word")


def phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in listed.split(",") if phrase.strip()]


_CUES = {
    Cue("scale", 1, kind="quantity"): """more, most, much, a lot, alot, lots, lot of, a ton, tons,
        loads, plenty, a bunch, good amount, good deal of, great deal of, decent amount, ample,
        extra, additional, twice, double, maximize, maximise, increase, greater, greatest""",
    Cue("scale", -1, kind="quantity"): """less, least, lesser, half, little, minimal, minimize,
        minimise, reduce, limit, limited, decrease, cut down, save on, hardly any, barely any""",
    # Before a feature these are its extremes, and beside an amount they are its bound.
    Cue("scale", 1, kind="limit"): "maximum, max",
    Cue("scale", -1, kind="limit"): "minimum, min",
    Cue("scale", 1, kind="count"): "many, multiple, several, numerous, frequent",
    Cue("scale", -1, kind="count"): "few, a few, a couple",
    Cue("scale", 1, kind="length"): "long, lengthy, extended, prolonged",
    Cue("scale", -1, kind="length"): "short, brief",
    Cue("scale", 1, kind="speed"): "fast, quick, speedy, rapid",
    Cue("scale", -1, kind="speed"): "slow, sluggish",
    Cue("scale", 1, kind="size"): "big, large, huge, massive, giant, enormous, wide, tall, heavy",
    Cue("scale", -1, kind="size"): "small, tiny, compact, narrow, light",
    Cue("scale", 1, kind="level"): "high, generous, steep, strong, far, farther, further",
    Cue("scale", -1, kind="level"): "low, down, modest, weak, near, close",
    Cue("middle"): """medium, mid, middle, middling, moderate, average, midrange, mid range,
        intermediate, neutral""",
    Cue("bound", 1, kind="rival"): "over, above, >",
    Cue("bound", 1): "at least, atleast, exceed, beyond, upwards of, in excess of, starting at, ≥",
    Cue("bound", -1): "under, below, at most, up to, within, capped at, budget of, budget is, <, ≤",
    Cue("bound", 1, kind="after"): """or more, or above, or higher, or over, or longer, or better,
        or bigger, and up, and above, +""",
    Cue("bound", -1, kind="after"): """or less, or fewer, or under, or below, or lower, or shorter,
        and under, at the most, tops""",
    Cue("about"): "about, around, roughly, approximately, approx, exactly, for, ~",
    Cue("verb", 1): """like, want, wanna, afford, desire, enjoy, choose, chose, choice, pick,
        go with, go for, looking for, look for, give me, favor, favour, fan, fond, keen, wish, hope,
        care for, care to, interested, appreciate, rather, fancy, take, please, 👍, swear by,
        loyal to, sucker for, crave, trust, stick with, could use, 😀, 🙂, 😊, 😍""",
    Cue("verb", 1, kind="prefer"): "prefer, preference",
    Cue("verb", 1, kind="need"): "need, require, necessary",
    Cue("verb", 1, "strong", "need"): "must, must have",
    Cue("verb", 1, "strong"): """love, adore, insist, demand, big fan, huge fan, has to, have to,
        strong preference, ❤""",
    Cue("verb", 1, "weak"): """ok with, okay with, fine with, alright with, happy with, open to,
        lean, no problem with, nothing against, nothing wrong with, small preference,
        weak preference""",
    Cue("verb", 1, "weak", "yield"): """happy to, willing, prepared to, settle for, live with,
        put up with, tolerate, handle, deal with, cope with, accept""",
    Cue("verb", -1, kind="yield"): """give up, sacrifice, trade, forgo, compromise on, do without,
        live without, go without""",
    Cue("verb", -1): """dislike, avoid, skip, exclude, against, stay away, keep away, steer clear,
        rule out, sick of, tired of, fed up, averse, aversion, reject, get rid of, put off,
        puts me off, pass on, not worth, isnt worth, arent worth, 👎, bored of, done with,
        had enough, had enough of, scared of, afraid of, terrified of, wary of, boycott, distrust,
        dread, cant face, cant do, want off, cant be doing with, last time i buy""",
    Cue("verb", -1, "strong"): """hate, detest, loathe, despise, refuse, cant stand, cannot stand,
        can not stand, cant bear, cannot bear, allergic to, strong dislike""",
    Cue("judge", 1): """good, better, best, nice, great, decent, solid, favorite, favourite, fav,
        fave, ideal, desirable, preferable, positive, top, win, excellent, reasonable, fair,
        competitive, superior, works, suits, worth it, lovely, superb, brilliant, gorgeous,
        outstanding, unbeatable, stellar, impressive, beautiful, terrific, incredible, phenomenal,
        exceptional, fab, fabulous, spot on, top notch, delicious, stunning, attractive, appealing,
        sensible, never let me down, never lets me down, never failed, cant fault, no complaints""",
    Cue("judge", 1, kind="idiom"): "the better",
    Cue("judge", 1, "strong"): "awesome, amazing, perfect, fantastic, wonderful, all the way",
    Cue("judge", 1, "weak"): """ok, okay, fine, alright, acceptable, a plus, a bonus, nice to have,
        would be nice, tolerable""",
    Cue("judge", -1): """bad, worse, poor, undesirable, negative, annoying, sucks, downside,
        drawback, inferior, a pain, a hassle, a waste, turn off, turnoff, is out, are out,
        last choice, last resort, lousy, unpleasant, disappointing, ugly, no thanks, unappealing,
        unattractive, unwanted, useless, inconvenient, rubbish, unfortunately, sadly, a shame,
        a pity, red flag, drives me crazy, frustrating, not worth it, isnt worth it, shocking,
        abysmal, dreadful, appalling, atrocious, pathetic, ridiculous, outrageous, insane, absurd,
        a joke, disgrace, disgraceful, scandalous, disaster, dire, woeful, crap, crappy, garbage,
        trash, junk, mediocre, hideous, nasty, gross, disgusting, horrendous, horrid, hopeless,
        miserable, grim, dodgy, wrong, boring, overrated, off putting, a rip off, a scam, ugh,
        yuck""",
    Cue("judge", -1, "strong"): """worst, terrible, awful, horrible, unacceptable, dealbreaker,
        deal breaker, no go, nightmare, out of the question""",
    # What went wrong with a thing is a complaint about it.
    Cue("judge", -1, kind="fault"): """broke, broken, broke down, died, failed, fails, fell apart,
        falls apart, packed up, leaked, crashed, stopped working, let me down, let us down, ruined,
        faulty, unreliable, regret, bad experience, never again, burned by, ripped me off,
        gave me trouble, nothing but trouble, makes me sick, hurts""",
    Cue("matter"): """matter, important, importance, care, concern, factor, consideration,
        influential, relevant, issue, big deal, difference, bothered, fussed, fussy, picky, worry,
        focus, counts for, opinion, based on, depends on, chose on, went by, go by, i value,
        requirement, care if, care whether, care which, matter if, matter whether, matter which""",
    Cue("matter", strength="strong"): """priority, prioritize, prioritise, essential, crucial,
        critical, vital, key, paramount, all about, is everything, non negotiable, all that matters,
        all i care, nothing matters more than, has to be, have to be, main thing""",
    Cue("indifferent"): """indifferent, irrelevant, unimportant, ignore, regardless, is whatever,
        neutral about, neutral on, neutral to, neutral towards, is neutral, are neutral, am neutral,
        im neutral, with or without, no matter, no preference, dont have a preference, no object,
        either way, care less, who cares, never mind, nevermind, flexible on, flexible about,
        immaterial, all the same, take it or leave it, take or leave, forget, optional, unconcerned,
        dont give a damn, no strong feelings, no strong preference, meh, can be anything,
        neither here nor there, doesnt come into it, couldnt care less, dont give a toss, no odds,
        meant nothing, means nothing, disregard""",
    Cue("mind"): "mind, mind if, problem, bother, bothers me, worries me",
    Cue("not"): """not, no, non, none, nothing, nobody, without, w/o, dont, doesnt, didnt, isnt,
        arent, wasnt, werent, wont, wouldnt, shouldnt, couldnt, cant, cannot, havent, hasnt, aint,
        mustnt, hardly, barely, nope, free of, free from, rarely, seldom""",
    Cue("not", strength="strong"): "never, no way, under no circumstances",
    Cue("not", kind="doubt"): """dont think, do not think, dont think i, do not think i, doubt,
        neither""",
    Cue("degree", strength="strong"): """really, very, extremely, absolutely, definitely, strongly,
        highly, super, totally, especially, by far, as possible, above all, at all costs, always,
        incredibly, truly, hugely, so much, very much""",
    Cue("degree", strength="strong", kind="total"): "at all, whatsoever",
    Cue("degree", strength="weak"): """slightly, slight, somewhat, a bit, a little, a tad, kind of,
        kinda, sort of, sorta, mild, mildly, fairly, maybe, perhaps, ideally, preferably,
        if possible, i guess, i suppose, marginally, minor, particularly""",
    Cue("too"): "too, overly, excessive, excessively",
    Cue("enough"): "enough, sufficient",
    Cue("enough", kind="lack"): """lack, run out of, ran out of, run low on, ran low on, short on,
        short of, low on, low in, shortage, lacking, missing, scarce, insufficient""",
    Cue("any"): "any, either, whatever, whichever",
    Cue("all"): "all, every, anything, everything, anyone, anywhere, anything else",
    Cue("others"): "other, others, the rest, rest of them, everyone else",
    Cue("is"): """is, are, was, were, be, being, seems, looks, feels, sounds, its, has, had, is so,
        is rather, its so, =, tastes like, feels like, looks like, sounds like, smells like,
        seems like, gives me, was so, were so, are so""",
    Cue("same"): """same, equal, similar, identical, comparable, both have, they are both,
        theyre both, tie, tied, were close, are close, were even, are even, was even""",
    Cue("and"): "and, &, as well as, plus, along with, with",
    Cue("and", -1, kind="then"): "then, followed by",
    Cue("or"): "or, nor, /",
    Cue("comma"): "-, –, —, (, ), ?",
    Cue("comma", kind="which"): "which, and thats, and that is, and that was",
    Cue("subject"): "i, im, id, ive, ill, we, just want, just need",
    Cue("stop"): """;, because, since, when, while, whereas, unless, otherwise, other than that,
        as i, cos, coz, cuz, bc""",
    Cue("stop", kind="sentence"): "., !, …, 。",
    Cue("stop", kind="so"): "so, so i",
    Cue("stop", kind="if"): "if, as long as, so long as, provided that, provided it, provided its",
    Cue("but"): "but, yet, however, though, tho",
    Cue("rival"): """than, rather than, instead of, as opposed to, in place of, versus, vs, beats,
        ahead of, compared to, compared with, as much as, trumps, outweighs""",
    Cue("despite"): """even if, despite, in spite of, even though, although, even with, worth,
        makes up for, compensates for, justifies, offsets, at the cost of, at the expense of,
        even tho, altho, admittedly, granted, i admit, albeit, worth it for""",
    Cue("other"): "the other one, the other option, unlike",
    Cue("except"): "except, other than, apart from, aside from, besides, outside of, excluding",
    # These only say that a thing was weighed. Denied, they dismiss it: "I never looked at price".
    Cue("attention"): """consider, look at, think about, thought about, pay attention,
        paid attention, pay much attention, take into account, took into account, affect, influence,
        role, much weight""",
    # Where a thing stands among the speaker's priorities.
    Cue("filler", 1, kind="rank"): """first, firstly, mostly, mainly, main, primary, primarily,
        chiefly, foremost, sole, solely, most of all, number one, started with""",
    Cue("filler", -1, kind="rank"): """second, secondly, secondary, third, thirdly, fourth, next,
        after that, afterwards, finally, lastly, sometimes, occasionally, tie breaker, tiebreaker,
        break ties, break a tie, lesser extent, lesser degree""",
    Cue("filler"): """a, an, the, my, our, your, his, her, their, this, that, these, those, it, me,
        us, you, they, them, he, she, there, here, to, of, in, on, at, by, from, as, into, up, out,
        off, am, been, do, does, did, have, having, will, would, should, could, can, may, might,
        get, got, go, going, make, keep, some, something, thing, also, just, only, even, still,
        quite, pretty, such, what, who, how, where, whether, why, per, each, both, between, before,
        after, one, ones, option, possible, available, again, now, well, actually, think, likely,
        quickly, whether or not, nearly, shortly, largely, lightly, work, working, thanks,
        thank you, hi, hello, thats, theres, lets, yes, last, way, use, find, this time, next time,
        last time, on time, all the time, not only, not just, not sure, no doubt, dont know,
        cant wait, why not, cant go wrong, cant beat, as well, so far, as far as, overall,
        of course, in general, in fact, matter of fact, in mind, top of, best to worst,
        worst to best, honest, honestly, basically, simply, usually, generally, normally, often,
        already, ever, today, through, during, across, towards, whom, whose, him, myself, itself,
        theyre, youre, u, etc, oh, um, hmm, say, said, know, feel, see, give, come, put, let, try,
        buy, reason, amount, number, #, :, ", “, ”, ', ‘, ’, *, gut feeling, a feeling,
        gut instinct, no idea, coin flip, coin toss, at random, no reason, felt right, feels right,
        at the end of the day, long story, long run, other hand, the other day, pls, plz, lol, tbh,
        imo, idk, btw, dunno, yeah, gonna, ought, provide, such as, things like, factors like,
        features like, stuff like, eg, ie""",
}
CUES = {phrase: cue for cue, listed in _CUES.items() for phrase in phrases(listed)}
CUES |= dict.fromkeys(",，、", Cue("comma")) | {"\n": Cue("stop", kind="sentence")}

# Words that are no cue, but that add no opinion to a clause either.
NEUTRAL = frozenset(
    phrases(
        """book, order, select, model, version, product, brand, bit, lot, little, made, makes, sure,
        right, far, away, left, long, much, more, high, point, score, because, came, went, got"""
    )
)

# Skipped inside a phrase, so that "distance to centre" matches "distance to the centre".
ARTICLES = frozenset(phrases("a, an, the, my, our, your"))

# Words in a feature's name or description that do not name it by themselves.
GENERIC = frozenset(
    phrases(
        """time, life, count, num, level, total, type, kind, score, rate, value, index, class,
        length, duration, range, allowed, included, offered, provided, friendly, free, included,
        full, new, daily, weekly, monthly, yearly, annual, avg, mean, night, person, people, item,
        measured, given, comes, includes, offers, takes, lasts, gets, needed, used, true, false,
        percent, share, place, main, own, day, week, month, year, access, quality, built, feature"""
    )
)
