"""Calls functions whose kernels run on a device, whichever device that is."""
