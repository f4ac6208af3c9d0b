"""What a move pays once the opponent has replied (Sanchis, Table 1), and what the last one pays."""

from saga.engine.jit import kernel

WIN, DRAW, LOSS = 700, 400, -700
_WITHOUT_CAPTURES = ((0, -20), (70, 20))  # by whether we crowned, then whether they did


@kernel
def payment(we_took: int, we_crowned: bool, they_took: int, they_crowned: bool) -> int:
    if not we_took and not they_took:
        return _WITHOUT_CAPTURES[int(we_crowned)][int(they_crowned)]
    crowns = 10 * (int(we_crowned) - int(they_crowned))
    if we_took and they_took:
        return crowns + (100 if we_took > they_took else -100) * they_took
    return crowns + 200 * (we_took - they_took)
