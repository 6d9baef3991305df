"""The loops as a user would write them. They are plain functions, which Numba compiles too."""

import math

import numpy as np


def argmax(x):
    best, at = x[0], 0
    for i in range(1, len(x)):
        if x[i] > best:
            best, at = x[i], i
    return at


def argmin_by_index(x):
    at = 0
    for i in range(len(x)):
        if x[i] < x[at]:
            at = i
    return at


def last_argmax(x):
    best, at = -math.inf, -1
    for i in range(len(x)):
        if abs(x[i]) >= best:
            best, at = abs(x[i]), i
    return at


def row_argmax(x, out):
    rows, columns = x.shape
    for i in range(rows):
        best, at = x[i, 0], 0
        for j in range(1, columns):
            if x[i, j] > best:
                best, at = x[i, j], j
        out[i] = at


def nearest_centre(points, centres, out):
    for i in range(len(points)):
        best, at = math.inf, 0
        for k in range(len(centres)):
            distance = 0.0
            for d in range(points.shape[1]):
                distance += (points[i, d] - centres[k, d]) ** 2
            if distance < best:
                best, at = distance, k
        out[i] = at


def transpose(x, out):
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            out[j, i] = x[i, j]


def add_transposed(a, b, out):
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = a[i, j] + b[j, i]


def channels_first(x, out):
    batch, rows, columns, channels = x.shape
    for n in range(batch):
        for c in range(channels):
            for i in range(rows):
                for j in range(columns):
                    out[n, c, i, j] = x[n, i, j, c]


def box_blur(x, out):
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            total = 0
            for a in range(3):
                for b in range(3):
                    total += int(x[i + a, j + b])
            out[i, j] = total // 9


def sobel(x, out):
    for i in range(1, x.shape[0] - 1):
        for j in range(1, x.shape[1] - 1):
            right = int(x[i - 1, j + 1]) + 2 * int(x[i, j + 1]) + int(x[i + 1, j + 1])
            left = int(x[i - 1, j - 1]) + 2 * int(x[i, j - 1]) + int(x[i + 1, j - 1])
            out[i - 1, j - 1] = min(abs(right - left), 255)


def blend(a, b, alpha, out):
    for i in range(len(out)):
        out[i] = (int(a[i]) * int(alpha[i]) + int(b[i]) * (255 - int(alpha[i])) + 127) // 255


def absolute_differences(a, b):
    total = 0
    for i in range(len(a)):
        total += abs(np.int32(a[i]) - np.int32(b[i]))
    return total


def grey(image, out):
    for i in range(image.shape[0]):
        for j in range(image.shape[1]):
            r, g, b = int(image[i, j, 0]), int(image[i, j, 1]), int(image[i, j, 2])
            out[i, j] = (77 * r + 150 * g + 29 * b) >> 8


def weigh_channels(image, weights, out):
    for i in range(image.shape[0]):
        for j in range(image.shape[1]):
            total = np.float32(0)
            for c in range(3):
                total += image[i, j, c] * weights[c]
            out[i, j] = total


def scale_channels(image, mean, scale, out):
    rows, columns, channels = image.shape
    for i in range(rows):
        for j in range(columns):
            for c in range(channels):
                out[i, j, c] = (image[i, j, c] - mean[c]) * scale[c]


def normalise(points, out):
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        length = np.sqrt(x * x + y * y + z * z)
        for d in range(3):
            out[i, d] = points[i, d] / length


def rotate(points, matrix, out):
    for i in range(len(points)):
        for r in range(3):
            out[i, r] = 0
            for c in range(3):
                out[i, r] += matrix[r, c] * points[i, c]


def polynomial(x, c, out):
    for i in range(len(x)):
        out[i] = (c[0] + x[i] * (c[1] + x[i] * c[2])) / np.sqrt(c[3])


def copy_rows(table, rows, out):
    for i in range(len(rows)):
        for j in range(table.shape[1]):
            out[i, j] = table[rows[i], j]


def relative_to_first(x):
    for i in range(x.shape[0]):
        for j in range(1, x.shape[1]):
            x[i, j] = max(x[i, j], x[i, 0])
