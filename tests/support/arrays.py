"""Templates for numpy, in the notation of `grammar`. Every axis is 3 long, so that most shapes fit."""

from tests.support.grammar import choices, table

TOKENS = table(
    dtype="np.int64; int; int; np.uint8; np.uint8; np.int8; np.int16; np.int32; np.uint32; float; bool",
    elementwise="+; +; -; -; *; //; %; &; |; ^",
    axis="0; 1; -1",
    window=":; 1:; :2; ::2; ::-1; 1:2; <place>:",
    reduction="sum; max; min; any; all; argmax; argmin; mean",
)

LEAVES = table(
    place="0; 1; 2; -1",
    cell="0; 1; 2; 3; 5; 9; 100; 127",
    wide="<cell>; <cell>; -1; -128; 255; 256; 70000; 2**31; 2**40",
    row="[<cell>, <cell>, <cell>]; [<cell>, <byte>, <wide>]",
    array="""
        np.array([<row>, <row>, <row>]); np.array([<row>, <row>, <row>]).astype(<dtype>)
        np.arange(9).reshape(3, 3); np.arange(9, dtype=np.uint8).reshape(3, 3)
        np.full((3, 3), <cell>, <dtype>); np.zeros((3, 3), dtype=<dtype>)
    """,
    vector="np.array(<row>); np.array(<row>).astype(<dtype>); np.arange(3)",
    mask="<array> <order> <cell>",
    scalar="<array>[<place>, <place>]; <vector>[<place>]",
    numeric="<array>; <vector>; <scalar>",
)

EXPRESSIONS = table(
    place="<int> % 3; 0; 1; 2",
    array="""
        <array>.T; <array>[::-1]; <array>[:, ::-1]; <array>[:]; <array>.copy(); <array>.astype(<dtype>)
        <array> <elementwise> <array>; <array> <elementwise> <cell>; <cell> <elementwise> <array>; -<array>
        <array> <elementwise> <vector>; <array> <elementwise> <scalar>; <array> / 2; ~<array>; abs(<array>)
        <array> << <small>; <array> >> 1; <vector>[:, None] <elementwise> <vector>; np.rot90(<array>, <index>)
        np.flip(<array>, <axis>); np.roll(<array>, <index>, axis=<axis>); np.where(<mask>, <array>, <cell>)
        np.where(<mask>, <array>, <array>); np.maximum(<array>, <array>); np.clip(<array>, 1, <cell>)
        np.pad(<array>, 1)[:3, 2:]; np.stack([<vector>, <vector>, <vector>]); np.tile(<vector>, (3, 1))
        np.vstack([<array>[1:], <vector>]); <array>[[2, 0, <place>]]; <array>[:, [<place>, 1, 1]]
        np.array(<array>.tolist()); np.asarray(<array>); np.zeros_like(<array>)
        <array>.ravel().reshape(3, -1); copy.deepcopy(<array>)
        np.kron(<array>, np.ones((2, 2), int))[1:4, :3]
    """,
    vector="""
        <array>[<place>]; <array>[:, <place>]; <array>[<place>, ::-1]; <vector>[::-1]; <vector>.copy()
        <array>.<reduction>(axis=<axis>); <vector> <elementwise> <vector>; <vector> <elementwise> <cell>
        <array>[[0, 1, 2], [<place>, 0, 1]]; <array>.flatten()[::3]; <array>.reshape(-1)[2:5]
        np.argsort(<vector>, kind='stable'); np.repeat(<vector>, 2)[1:4]; np.sort(<vector>)
    """,
    mask="""
        <array> <order> <array>; <array> <order> <wide>; <mask> & <mask>; <mask> | <mask>; ~<mask>; <mask>.T
        np.isin(<array>, <row>)
    """,
    scalar="""
        <array>[<place>][<place>]; <array>.<reduction>(); <scalar> <elementwise> <scalar>; <mask>.sum()
        <scalar> <elementwise> <cell>; <array>[<window>, <window>].sum(); np.count_nonzero(<array>)
    """,
    numeric="""
        <array>; <vector>; <scalar>; <scalar>; <mask>; <array>[<mask>]; <array>[<window>, <window>]
        np.argwhere(<mask>); np.nonzero(<array>); np.unique(<array>); np.unique(<array>, return_counts=True)
        np.concatenate([<vector>, <vector>]); np.array_equal(<array>, <array>); <array>.tolist()
        np.diff(<array>); <scalar> <order> <wide>; {<scalar>: 1, <cell>: 2}; (<scalar>, <scalar>)
        f"{<scalar>}"; <scalar>.item(); [v for v in <vector>]; sum(<vector>); max(<vector>); <cell> in <array>
        np.cumsum(<mask>)
    """,
)

STATEMENTS = choices("""
    @array[<place>, <place>] = <cell>; @array[<place>, <place>] = <wide>; @array[<place>][<place>] = <scalar>
    <array>[<place>, <place>] = <wide>; @array[<place>, <place>] <elementwise>= <cell>
    @array[<mask>] = <wide>; @array[<window>, <window>] = <wide>; @array[<place>] = <vector>
    @array[:, <place>] = <row>; @array[:] = <array>; @array[1:] = @array[:-1]; @array[:, :2] = <array>[:, 1:]
    @array[<mask>] += <cell>; @array <elementwise>= <cell>; @array <elementwise>= <array>
    @array[<window>] <elementwise>= <vector>; @array[[0, <place>], [<place>, 2]] = <cell>; @array.fill(<cell>)
    @array = <array>; @vector = <vector>; @array[0], @array[1] = @array[1], @array[0]
    @vector[<place>] = <wide>; @vector[<window>] = <cell>; @vector <elementwise>= <vector>
    <vector>[<place>] = <wide>; @int = int(<scalar>); @list = <vector>.tolist(); @rows = <array>.tolist()
    @list[<index>] = int(<scalar>); log.append(<numeric>); log.append(<numeric>); log.append(<numeric>)
    log.append(<numeric>); log.append(np.array(<rows>))
""")
