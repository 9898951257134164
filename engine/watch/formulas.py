"""The formulas of each stage of a step, and their derivations."""

from dataclasses import dataclass

from engine.i18n import mark
from engine.watch.step import Stage

STAGE_NAMES = {
    Stage.LOOK_UP: mark("Look up"),
    Stage.SCORES: mark("Scores"),
    Stage.PREDICT: mark("Predict"),
    Stage.LOSS: mark("Loss"),
    Stage.ERROR: mark("Error"),
    Stage.GRADIENTS: mark("Gradients"),
    Stage.UPDATE: mark("Update"),
}


@dataclass(frozen=True)
class Formula:
    latex: str
    text: str
    derivation: tuple[tuple[str, str], ...]  # lines of LaTeX, each with its reason for `tr`


_DV = r"\partial J/\partial v_c"
_LOOK_UP = Formula(
    r"v_c = V[c]",
    "v_c = V[c]",
    ((r"v_c = V^\top x", mark("A one-hot x picks out the centre word’s row of V.")),),
)
_UPDATE = Formula(
    rf"v_c \leftarrow v_c - \alpha\, {_DV}",
    "v_c ← v_c − α ∂J/∂v_c",
    (
        (
            r"J(\theta + \delta) \approx J(\theta) + \nabla J \cdot \delta",
            mark("Close by, the loss changes in a straight line."),
        ),
        (
            r"\theta \leftarrow \theta - \alpha \nabla J",
            mark("It falls fastest straight against the gradient."),
        ),
        (rf"v_c \leftarrow v_c - \alpha\, {_DV}", mark("Only one row of V moves.")),
        (
            r"u_w \leftarrow u_w - \alpha\, \partial J/\partial u_w",
            mark("Every gradient was taken at the old θ."),
        ),
    ),
)

SOFTMAX = {
    Stage.LOOK_UP: _LOOK_UP,
    Stage.SCORES: Formula(
        r"z = U v_c",
        "z = U v_c",
        ((r"z_w = u_w \cdot v_c", mark("One dot product for every word of the vocabulary.")),),
    ),
    Stage.PREDICT: Formula(
        r"\hat{y} = \mathrm{softmax}(z)",
        "ŷ = softmax(z)",
        (
            (r"\exp(z_w) > 0", mark("exp makes every score positive, and keeps their order.")),
            (r"Z = \sum_w \exp(z_w)", mark("Add them up over the whole vocabulary.")),
            (r"\hat{y}_w = \exp(z_w)/Z", mark("Divide by that sum, so that ŷ sums to 1.")),
        ),
    ),
    Stage.LOSS: Formula(
        r"J = -\sum_o \log \hat{y}_o",
        "J = −Σ_o log ŷ_o",
        (
            (
                r"J_o = -\sum_w y_w \log \hat{y}_w",
                mark("Cross-entropy between the truth y and ŷ, for one outside word o."),
            ),
            (
                r"= -1 \cdot \log \hat{y}_o - \sum_{w \neq o} 0 \cdot \log \hat{y}_w",
                mark("y is 1 at o, and 0 everywhere else."),
            ),
            (r"= -\log \hat{y}_o", mark("One term is left.")),
            (r"J = \sum_o J_o", mark("A step adds up its outside words.")),
        ),
    ),
    Stage.ERROR: Formula(
        r"e = \sum_o (\hat{y} - y)",
        "e = Σ_o (ŷ − y)",
        (
            (r"J_o = -z_o + \log \sum_w \exp(z_w)", mark("Put the softmax into −log ŷ_o.")),
            (
                r"\partial J_o/\partial z_w = -y_w + \exp(z_w)/Z",
                mark("Only o has the first term; every word has the second."),
            ),
            (r"= \hat{y}_w - y_w", mark("The prediction minus the truth.")),
        ),
    ),
    Stage.GRADIENTS: Formula(
        rf"{_DV} = U^\top e",
        "∂J/∂v_c = Uᵀe",
        (
            (
                r"J_o = -u_o \cdot v_c + \log \sum_w \exp(u_w \cdot v_c)",
                mark("The loss of one pair, written out."),
            ),
            (
                r"\partial J_o/\partial v_c = -u_o + \sum_w \exp(u_w \cdot v_c)\, u_w/Z",
                mark("The chain rule, through log and then exp."),
            ),
            (r"= -u_o + \sum_w \hat{y}_w u_w", mark("Expected minus observed.")),
            (
                r"\partial J_o/\partial u_o = (\hat{y}_o - 1)\, v_c",
                mark("The outside word’s row of U is in both terms."),
            ),
            (
                r"\partial J_o/\partial u_w = \hat{y}_w\, v_c \quad (w \neq o)",
                mark("Any other row has its own term only: there is no sum."),
            ),
            (
                r"\partial J/\partial U = e\, v_c^\top",
                mark("The two cases are stacked as rows, not added."),
            ),
        ),
    ),
    Stage.UPDATE: _UPDATE,
}

NEGATIVE = {
    Stage.LOOK_UP: _LOOK_UP,
    Stage.SCORES: Formula(
        r"z_w = u_w \cdot v_c",
        "z_w = u_w·v_c",
        (
            (
                r"w = o, k_1, \ldots, k_K",
                mark("Only the outside words and the negatives are scored."),
            ),
        ),
    ),
    Stage.PREDICT: Formula(
        r"\sigma_w = 1/(1 + \exp(-z_w))",
        "σ_w = 1/(1 + exp(−z_w))",
        (
            (r"0 < \sigma(z) < 1", mark("Each word is judged alone, so these do not sum to 1.")),
            (r"\sigma(-z) = 1 - \sigma(z)", mark("The chance that a pair is noise.")),
        ),
    ),
    Stage.LOSS: Formula(
        r"J = -\sum_o \log \sigma_o - \sum_k \log(1 - \sigma_k)",
        "J = −Σ_o log σ_o − Σ_k log(1 − σ_k)",
        (
            (
                r"P = \sigma(u_o \cdot v_c) \prod_k \sigma(-u_k \cdot v_c)",
                mark("The chance of calling o real, and each negative noise."),
            ),
            (
                r"J_o = -\log \sigma(u_o \cdot v_c) - \sum_k \log \sigma(-u_k \cdot v_c)",
                mark("−log turns the product into a sum."),
            ),
            (r"J = \sum_o J_o", mark("A step adds up its outside words.")),
        ),
    ),
    Stage.ERROR: Formula(
        r"e_o = \sigma_o - 1, \quad e_k = \sigma_k",
        "e_o = σ_o − 1, e_k = σ_k",
        (
            (
                r"\sigma'(z) = \exp(-z)/(1 + \exp(-z))^2",
                mark("Differentiate 1/(1 + exp(−z))."),
            ),
            (r"= \sigma(z)\,(1 - \sigma(z))", mark("The two factors are σ and 1 − σ.")),
            (
                r"(-\log \sigma(z))' = -\sigma'/\sigma = \sigma(z) - 1",
                mark("An outside word: σ minus its target, 1."),
            ),
            (
                r"(-\log \sigma(-z))' = \sigma'/(1 - \sigma) = \sigma(z)",
                mark("A negative: σ minus its target, 0."),
            ),
        ),
    ),
    Stage.GRADIENTS: Formula(
        rf"{_DV} = \sum_w e_w u_w",
        "∂J/∂v_c = Σ_w e_w u_w",
        (
            (
                r"\partial z_w/\partial v_c = u_w, \quad \partial z_w/\partial u_w = v_c",
                mark("The chain rule multiplies each error by one of these."),
            ),
            (
                r"\partial J_o/\partial v_c = (\sigma_o - 1)\, u_o + \sum_k \sigma_k u_k",
                mark("v_c is in every score."),
            ),
            (
                r"\partial J_o/\partial u_o = (\sigma_o - 1)\, v_c",
                mark("u_o is in its own score only."),
            ),
            (
                r"\partial J_o/\partial u_k = \sigma_k\, v_c",
                mark("No sum over words; a word drawn twice gets this twice."),
            ),
        ),
    ),
    Stage.UPDATE: _UPDATE,
}
