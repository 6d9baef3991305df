#!/bin/sh
# Exits 0 if the pipeline in the file makes a tir.mul.
tir-opt --run-reproducer "$1" | grep -q tir.mul
