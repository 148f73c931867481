"""Changes to the apps. The product was mended in view of `first` and `second`; `third` was written afterwards."""
