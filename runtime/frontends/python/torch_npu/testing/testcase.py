"""The base class of tests that are written for torch_npu."""

import unittest
from collections.abc import Sequence
from typing import Any

import torch


def run_tests() -> None:
    unittest.main()


def _on_host(value: Any) -> torch.Tensor:
    return torch.as_tensor(value).detach().cpu()


class TestCase(unittest.TestCase):
    precision = 1e-5

    def assertEqual(self, x: Any, y: Any, prec: float | str | None = None, message: Any = None) -> None:
        """Numbers and tensors may differ by `prec`."""
        if isinstance(prec, str):
            prec, message = None, prec
        tolerance = self.precision if prec is None else prec
        if isinstance(x, list | tuple) and isinstance(y, list | tuple):
            super().assertEqual(len(x), len(y), message)
            for each_x, each_y in zip(x, y, strict=True):
                self.assertEqual(each_x, each_y, prec, message)
        elif any(isinstance(each, float) or hasattr(each, "dtype") for each in (x, y)):
            torch.testing.assert_close(
                _on_host(x), _on_host(y), rtol=0, atol=tolerance, equal_nan=True, check_dtype=False, msg=message
            )
        else:
            super().assertEqual(x, y, message)

    def assertRtolEqual(
        self,
        x: Any,
        y: Any,
        prec: float = 1e-4,
        prec16: float = 1e-3,
        auto_trans_dtype: bool = False,
        message: Any = None,
    ) -> None:
        """Passes if all but a share of the elements are within a tolerance, all relatively or all absolutely.

        The share and the tolerance are one number: `prec16` for float16, and `prec` for the rest. Every element of
        bfloat16 must be within `prec16`, and every bool equal.
        """
        if isinstance(x, Sequence) and isinstance(y, Sequence):
            super().assertEqual(len(x), len(y), message)
            for each_x, each_y in zip(x, y, strict=True):
                self.assertRtolEqual(each_x, each_y, prec, prec16, auto_trans_dtype, message)
            return
        x, y = _on_host(x), _on_host(y)
        x = x.to(y.dtype) if auto_trans_dtype else x
        super().assertEqual((x.shape, x.dtype), (y.shape, y.dtype), message)
        if x.dtype in (torch.bfloat16, torch.bool):
            tolerance = prec16 if x.dtype == torch.bfloat16 else 0
            torch.testing.assert_close(x, y, rtol=tolerance, atol=tolerance, msg=message)
            return
        self.assertTrue(torch.equal(x.isnan(), y.isnan()), message or "the two have NaN in different places")
        tolerance, least_magnitude = (prec16, 6e-8) if x.dtype == torch.float16 else (prec, 1e-9)
        differs = (x != y) & ~x.isnan()
        errors = (x.double() - y.double()).abs()[differs]
        magnitudes = torch.maximum(x.double().abs(), y.double().abs())[differs] + least_magnitude
        # An infinite error gives NaN here, which is within no tolerance.
        outliers = min(int((~(each <= tolerance)).sum()) for each in (errors, errors / magnitudes))
        if outliers > x.numel() * tolerance:
            self.fail(
                message
                or f"{outliers} of {x.numel()} elements differ by more than {tolerance}, and by up to {errors.max()}"
            )
