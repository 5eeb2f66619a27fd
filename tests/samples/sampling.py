"""Samples from a population, and the bootstrap."""

from .frames import CASES, on_dataset, on_frame

WIDGETS = {
    f"Sampling-{case}": on_frame(case, "Sampling", single=case in ("cars", "few")) for case in CASES
} | {
    "Sampling-quiz": on_dataset("Sampling", "mpg ~ weight", "cars", quiz=True),
    "Sampling-bootstrap": on_dataset("Sampling", "mpg ~ weight + year", "cars", method="bootstrap"),
    "Sampling-bootstrap-quiz": on_dataset(
        "Sampling", "mpg ~ weight", "cars", method="bootstrap", n=25, quiz=True
    ),
    "Sampling-rare": on_dataset("Sampling", "mpg ~ origin", "cars", n=6, term="originJapan", samples=30),
    "Sampling-mean": on_dataset("Sampling", "body_mass_g ~ 1", "penguins", level=0.8, samples=20),
}
