"""The templates that generated programs are made of.

`<int>` is an expression of that type, `<int i p>` one that may also use the names `i` and `p`, and `@int` a
variable. A name's first letter gives its type. No sequence is repeated by more than a `<small>`, and none is
extended lazily, because nothing could interrupt that.
"""

import re

TYPES = {
    "i": "int", "f": "float", "s": "str", "o": "optional", "v": "any", "l": "list", "m": "rows", "p": "pair",
    "t": "tuple", "w": "path", "d": "dict", "g": "groups", "r": "record", "j": "mixed", "z": "set",
    "c": "cells", "q": "deque", "b": "box", "h": "function", "a": "array", "e": "vector",
}  # fmt: skip

PRELUDE = """
import copy
import heapq
import itertools
import math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass

LIMIT = 255
TABLE = [3, 0, 255, 256, -1]
STEPS = {0: (0, -1), 1: (1, 0), 2: (0, 1), 3: (-1, 0)}

@dataclass
class Box:
    count: int
    cells: list

    def bump(self, by=1):
        self.count += by
        return self.count

def twice(n):
    return n + n

def between(n, low=0, *, high=LIMIT):
    return low if n < low else high if n > high else n

def total(*parts):
    result = 0
    for part in parts:
        result += part
    return result

def triangle(n, start):
    return start if n <= 0 else n + triangle(n - 1, start)

def push(items, item):
    if len(items) < 12:
        items.append(item)
    return item

def running(items):
    result = 0
    for item in items:
        result += item
        yield result
"""


def choices(text):
    return [part.strip() for part in re.split(r"[;\n]", text) if part.strip()]


def paragraphs(text):
    return text.strip().split("\n\n")


def table(**texts):
    return {name: choices(text) for name, text in texts.items()}


TOKENS = table(
    arithmetic="+; +; -; -; *; //; %; &; |; ^",
    real="+; -; *; /; //; %",
    order="==; !=; <; <=; >; >=",
    algebra="|; &; -; ^",
    untyped="+; -; //; &; |; ==; <; >=; in; and; or",
    error="Exception; Exception; IndexError; KeyError; ValueError; (KeyError, ZeroDivisionError); TypeError",
    span="""
        :; :; <index>:; :<index>; <index>:<index>; 1:; :2; ::-1; ::2; <index>::-1; <index>:<index>:<stride>
    """,
)

LEAVES = table(
    byte="0; 0; 1; 1; 2; 3; 4; 5; 7; 8; 9; 15; 16; 32; 64; 127; 128; 254; 255",
    edge="""
        -1; -2; 255; 256; -128; 2**27; 2**27 - 1; -2**27; -2**27 - 1; 2**28; 2**31; 2**32 - 1; 2**53
        2**53 + 1; 2**61 - 1; 2**61; 2**62 - 1; 2**62; -2**62; -2**62 - 1; 2**63 - 1; 2**63; -2**63; 2**64
        -2**64 + 1; 10**30; True; False
    """,
    int="<byte>; <byte>; <byte>; <edge>; -<byte>",
    small="0; 1; 2; 2; 3; 3; 4",
    index="0; 0; 0; 1; 1; -1; -1; 2; -2; 3; -5",
    stride="1; 2; -1; -2; 3",
    bool="True; False; <int> <order> <int>; <int> <order> <int>",
    float="0.0; -0.0; 0.5; 1.0; -1.5; 2.5; 0.1; 255.0; 1e-07; 1e16; 2.0**53; 2.0**62; -3.75",
    str="''; 'a'; 'b'; 'ab'; 'key'; 'a b,c'; ' 12 '; 'Wall'; '7'",
    name="'a'; 'b'; 'c'; 'key'",
    key="<byte>; <byte>; <int>; <pair>; <name>; None; 1.0; True",
    optional="None; <int>",
    any="None; <int>; <float>; <str>; <list>; <pair>; <dict>; <set>; <bool>",
    list="[<byte>, <byte>, <byte>]; [<byte>, <byte>, <byte>, <byte>, <byte>]; [<int>, <int>, <int>]; [0] * 9",
    rows="[<list>, <list>]; [<list>, <list>, <list>]; [<list>] * 2; [[0] * 3 for _ in range(3)]",
    pair="(<byte>, <byte>); (<int>, <int>)",
    tuple="(<int>, <int>, <int>); (<int>,); <pair>",
    path="[<pair>, <pair>, <pair>]; [<pair>]",
    dict="""
        {0: <int>, 1: <int>, 2: <int>}; {<int>: <int>, <int>: <int>}; {}; defaultdict(int); Counter(<list>)
    """,
    groups="{'a': <list>, 'b': <list>}; {<key>: <list>, 'a': <list>}; defaultdict(list)",
    record="{'a': <any>, 'b': <any>}; {'a': <any>, 'b': <any>, 'c': <any>}; dict(b=<any>, a=<any>)",
    mixed="[<any>, <any>]; [<any>, <any>, <any>]",
    set="{<int>, <int>, <int>}; {<byte>, <byte>, <byte>, <byte>, <byte>}; set(<list>); set()",
    cells="{<pair>, <pair>, <pair>}; set(<path>)",
    deque="deque(<list>); deque(<list>, maxlen=4)",
    box="Box(<int>, <list>)",
    function="twice; abs; between; lambda i: <int i>",
    ints="<list>; <list>; <tuple>; range(<small>); <set>",
)

EXPRESSIONS = table(
    small="<int> % 4; len(<list>) % 5; 2; 3",
    index="<int> % 2; -(<int> & 1); 0; 1; -1",
    int="""
        <int> <arithmetic> <int>; <int> <arithmetic> <int>; <int> <arithmetic> <int>; <int> + 1; <int> - 1
        <int> <arithmetic> <edge>; -<int>; ~<int>; abs(<int>); <int> << <small>; <int> << <int> % 70
        <int> >> <int> % 70; <int> ** <small>; <int> % 256; <int>.bit_length(); <int>.bit_count(); LIMIT
        min(<int>, <int>); max(<int>, <int>, <int>); <int> if <bool> else <int>; <int> and <int>
        <int> or <int>; <optional> or <int>; <bool> + <bool>; int(<float>); round(<float>)
        math.floor(<float>); math.gcd(<int>, <int>); int(str(<int>)); hash(<int>); hash(<tuple>)
        hash(<float>); len(<str>); <str>.find(<str>); len(<list>); len(<dict>); len(<set>); <list>[<index>]
        <list>[<index>]; <rows>[<index>][<index>]; <pair>[0]; <pair>[<index>]; <tuple>[<index>]
        <deque>[<index>]; TABLE[<index>]; <dict>[<small>]; <dict>.get(<int>, <int>)
        @dict.setdefault(<int>, <int>); @dict.pop(<int>, <int>); @list.pop(); @list.pop(<index>); @set.pop()
        @deque.popleft(); push(@list, <int>); <list>.count(<int>); <list>.index(<int>); sum(<ints>)
        sum(<ints>, <int>); sum(<int i> for i in <ints> if <bool i>); sum(<bool i> for i in <ints>)
        max(<ints>); min(<ints>, default=<int>); next(iter(<ints>), <int>); max(<ints>, key=<function>)
        min((<int i> for i in <ints>), default=0); <function>(<int>)
        next((<int i> for i in <ints> if <bool i>), <int>); twice(<int>); between(<int>, high=<int>)
        total(*<ints>, <int>); triangle(<small>, <int>); (@int := <int>); <box>.count; @box.bump(<int>)
    """,
    bool="""
        <int> <order> <int>; <int> <order> <int> <order> <int>; <int> <order> <float>; <str> <order> <str>
        <list> <order> <list>; <pair> <order> <pair>; <tuple> <order> <pair>; <set> <order> <set>
        <rows> == <rows>; <dict> == <dict>; <any> == <any>; <box> == <box>; @list is <list>
        <optional> is None; <int> in <ints>; <int> not in <list>; <int> in (1, 2, 255); <float> in <list>
        <pair> in <cells>; <pair> in <path>; <key> in <groups>; <int> in <dict>; <list> in <rows>
        <str> in <str>; not <any>; <bool> and <bool>; <bool> or <bool>; not <bool>
        any(<bool i> for i in <ints>); bool(<int> & 1); all(<bool p> for p in <path>)
        isinstance(<any>, (int, tuple)); <set>.isdisjoint(<ints>)
    """,
    float="""
        <float> <real> <float>; <int> <real> <float>; <float> <real> <int>; <int> / <int>; float(<int>)
        -<float>; abs(<float>); math.sqrt(abs(<float>)); round(<float>, <small>); max(<float>, <int>)
        sum([<float>, <float>, <float>])
    """,
    str="""
        <str> + <str>; <str> * <small>; <str>[<span>]; <str>[<index>]; str(<int>); str(<float>); repr(<any>)
        f"{<int>}:{<str>!r}"; f"{<int>:04d}{<float>:.2f}"; f"{<int>:x}|{<str>:>4}"; '%d,%s' % (<int>, <str>)
        <str>.upper(); <str>.strip(); <str>.replace(<name>, <str>); <name>.join(<str>.split()); bin(<int>)
        ','.join(str(i) for i in <ints>); ''.join(sorted(<str>)); type(<any>).__name__
    """,
    optional="<dict>.get(<int>); <int> if <bool> else None; max(<ints>, default=None); <optional> and <int>",
    any="""
        <int>; <float>; <str>; <optional>; <list>; <list>; <rows>; <tuple>; <path>; <dict>; <groups>; <record>
        <set>; <cells>; <mixed>; <deque>; <box>; (<list>, <any>); frozenset(<ints>); <record>.get(<name>)
        <mixed>[<index>]; <any> or <any>; copy.deepcopy(<any>); copy.copy(<any>); range(<small>, <byte>, 50)
    """,
    list="""
        [<int>, <int>]; []; [*<ints>, <int>]; <list>[<span>]; <list>[:]; <list>.copy(); list(<ints>); TABLE[:]
        <list> + <list>; <list> * <small>; [<int>] * <small>; sorted(<ints>); sorted(<ints>, reverse=<bool>)
        sorted(<ints>, key=<function>); [<int i> for i in <ints>]; [<int i> for i in <ints> if <bool i>]
        [<int i l> for l in <rows> for i in l]; [<int i i0> for i, i0 in <path>]; <rows>[<index>]
        <rows>[<index>]; <groups>['a']; <groups>.get(<key>, <list>); @groups.setdefault(<key>, <list>)
        @rows.pop(); <box>.cells; <list> if <bool> else <list>; <list> or <list>; max(<rows>); sum(<rows>, [])
        [h() for h in [lambda: <int i> for i in <ints>]]
    """,
    rows="""
        [<list>, <list>]; [<list>] * <small>; <rows>[<span>]; <rows> + <rows>; list(<rows>); sorted(<rows>)
        [l[:] for l in <rows>]; [list(l) for l in <rows>]; [<list l> for l in <rows>]; copy.deepcopy(<rows>)
        [list(t) for t in zip(*<rows>)]; list(<groups>.values()); [<list i> for i in range(<small>)]
        list(map(list, <path>))
    """,
    pair="""
        (<int>, <int>); (<int>, <int>); (<pair>[0] + <int>, <pair>[1] - 1); <pair>[::-1]; divmod(<int>, <int>)
        <path>[<index>]; min(<cells>); max(<pair>, <pair>); STEPS[<int> % 4]; tuple([<int>, <int>])
        (<int>,) + (<int>,); (<int>,) * 2; (*<pair>,)
    """,
    tuple="tuple(<ints>); <tuple> + <tuple>; <tuple>[<span>]; <pair> * <small>; (*<pair>, <int>); <pair>",
    path="""
        list(<cells>); sorted(<cells>); sorted(<path>, key=lambda p: <int p>); list(<dict>.items())
        list(zip(<ints>, <ints>)); list(enumerate(<ints>, <int>)); [<pair p> for p in <path> if <bool p>]
        <path> + [<pair>]; <path>[<span>]; list(itertools.product(<pair>, <pair>))
        Counter(<ints>).most_common(2)
    """,
    dict="""
        dict(<dict>); <dict>.copy(); {**<dict>, <int>: <int>}; <dict> | <dict>; dict(<path>); Counter(<ints>)
        {<int i>: <int i> for i in <ints>}; {i: <int i i0> for i, i0 in <dict>.items() if <bool i>}
        dict.fromkeys(<ints>, <int>); copy.deepcopy(<dict>)
    """,
    groups="""
        dict(<groups>); <groups>.copy(); copy.deepcopy(<groups>); {v: l[:] for v, l in <groups>.items()}
        dict.fromkeys(['a', <key>], <list>); {**<groups>, <key>: <list>}
    """,
    record="dict(<record>); {**<record>, <name>: <any>}; dict(<record>, c=<any>); copy.deepcopy(<record>)",
    mixed="""
        [<any>, <any>]; <mixed>[<span>]; <mixed> + <list>; list(<record>.values()); list(<record>.items())
        list(<groups>); copy.deepcopy(<mixed>)
    """,
    set="""
        set(<ints>); <set> <algebra> <set>; <set> <algebra> <set>; <set>.copy(); {<int i> for i in <ints>}
        <set>.union(<ints>); <set>.intersection(<ints>); <set>.difference(<ints>); {*<ints>, <int>}
        <set>.symmetric_difference(<ints>); <dict>.keys() <algebra> <set>; set(<dict>); copy.deepcopy(<set>)
        set(range(<byte> % 9, 90, 8)); set(frozenset(<ints>))
    """,
    cells="<cells> <algebra> <cells>; {<pair p> for p in <cells>}; {<pair i> for i in <ints>}; set(<cells>)",
    deque="deque(<ints>); <deque>.copy(); deque(<ints>, <small>)",
    box="Box(cells=<list>, count=<int>); copy.copy(<box>); copy.deepcopy(<box>)",
    function="lambda i: <int i>; lambda i, i0=<int>: <int i i0>; twice",
    ints="""
        <list>; <list>; <tuple>; <set>; <set>; <deque>; <dict>; <dict>.values(); range(<small>)
        reversed(<list>); range(<index>, <index>, <stride>); range(2**53 - 1, 2**53 + 2)
        (<int i> for i in <ints>); running(<ints>); (i for i in <ints> if <bool i>); map(<function>, <ints>)
        filter(None, <ints>); {<byte>, <byte>, <byte>}; itertools.chain(<ints>, <ints>)
        itertools.islice(<ints>, <small>)
    """,
)

STATEMENTS = choices("""
    @int = <int>; @int <arithmetic>= <int>; @int += <int>; @int, @int = <pair>; @int, @int = <int>, <int>
    @int = @int = <int>; @int = <float>; @int, *@list = <ints>; *@list, @int = <list>; @float <real>= <float>
    @str += <str>; @list[<index>] = <int>; @list[<index>] = <byte>; <list>[<index>] = <int>
    @list[<index>] <arithmetic>= <int>; @list.append(<int>); <list>.append(<int>); @list.extend(<list>)
    @list += <tuple>; @list += <list>; @list *= <small>; @list.insert(<index>, <int>); @list.remove(<int>)
    @list[<span>] = <list>; @list[<span>] = <ints>; del @list[<span>]; del @list[<index>]; @list.reverse()
    @list.sort(); @list.sort(key=<function>, reverse=<bool>); @list.clear(); @list, @list = <list>, <list>
    @list[<index>], @list[<index>] = <int>, <int>; heapq.heappush(@list, <int>); heapq.heapify(@list)
    @rows[<index>][<index>] = <int>; @rows[<index>][<index>] = <byte>; @rows[<index>][<index>] += <int>
    @rows[<index>] = <list>; @rows.append(<list>); @rows[<index>][<span>] = <list>; @rows[<span>] = <rows>
    @rows[<index>] += <list>; @rows.reverse(); @rows.sort(); @tuple += <tuple>; @path.append(<pair>)
    @path.sort(); @path[<index>] = <pair>; @dict[<int>] = <int>; @dict[<small>] += <int>; del @dict[<small>]
    @dict.pop(<int>, None); @dict.update(<dict>); @dict.update(<path>); @dict |= <dict>; @dict.clear()
    @pair = @dict.popitem(); @groups[<key>] = <list>; @groups[<name>].append(<int>); @groups.pop(<key>, None)
    @groups.setdefault(<key>, []).append(<int>); @record[<name>] = <any>; del @record[<name>]
    @record.update(<record>); @record.update(key=<any>); @mixed.append(<any>); @mixed[<index>] = <any>
    @set.add(<int>); @set.add(<int>); @set.discard(<int>); @set.remove(min(@set)); @set <algebra>= <set>
    @set.update(<list>); @set.difference_update(<list>); @set.clear(); @cells.add(<pair>)
    @cells.discard(<pair>); @cells <algebra>= <cells>; @deque.append(<int>); @deque.appendleft(<int>)
    @deque.rotate(<index>); @deque.extend(<list>); @box.count <arithmetic>= <int>; @box.cells = <list>
    @box.cells.append(<int>); log.append(<any>); log.append(<int>); log.append(<bool>); log.append(<str>)
    log.append(list(<ints>)); log.append(list(<cells>)); log.append(list({<str>, <name>, <key>}))
    assert <bool>
""")

ILL_TYPED = choices("""
    log.append(<any> <untyped> <any>); log.append(<any>[<key>]); log.append(len(<any>)); log.append(-<any>)
    log.append(int(<any>)); log.append(sorted(<mixed>)); log.append({<any>: 1}); log.append(list(<any>))
    <any>[<index>] = <int>; <any>.append(<int>); @int, @int = <list>; @int = <optional>; log.append(twice())
""")

COMPOUNDS = paragraphs("""
if <bool>:
    <block>

if <bool>:
    <block>
elif <any>:
    <block>
else:
    <block>

if (o := <optional>) is not None:
    i = o
    <block i>

for i in <ints>:
    <loop i>

for i in range(<small>):
    <loop i>
else:
    <block>

for @int in <ints>:
    <loop>

for i, i0 in <path>:
    <loop i i0>

for p in list(<cells>):
    <loop p>

for i, l in enumerate(<rows>):
    <loop i l>

for i, i0 in zip(<ints>, <ints>):
    <loop i i0>

for v, l in list(<groups>.items()):
    <loop v l>

n = 0
while n < 4 and <bool>:
    n += 1
    <loop>
else:
    <block>

try:
    <block>
    <jump>
except <error> as error:
    log.append(type(error).__name__)
    <block>

try:
    <block>
except <error>:
    <block>
else:
    <block>
finally:
    <block>

for i in <ints>:
    try:
        <loop i>
        <jump>
    except <error>:
        <loop i>
    finally:
        <loop i>

def h(i, i0=<int>):
    <body i i0>
    return <int i i0>
<block h>
log.append(h(<int>))

def guarded(i):
    <declarations>
    try:
        <body i>
        return <int i>
    finally:
        <body i>
log.append(guarded(<int>))

def produce(l):
    <body l>
    for i in l:
        yield <int i>
        <loop i>
    yield from <ints l>
for i in produce(<list>):
    <loop i>

lazy = (<int i> for i in <list> if <bool i>)
<block>
log.append(next(lazy, None))
<block>
log.append(list(lazy))

match <any>:
    case (i, 0) | [0, i, *_] if isinstance(i, int):
        <block i>
    case int(i) if <bool i>:
        <block i>
    case {'a': v}:
        <block v>
    case _:
        <block>
""")
