/* softmax.h is enough by itself, in C and, through header.cpp, in C++. */
#include <softmax.h>

int main(void) {
    const softmax_policy policy = {5, 0};
    const double x[] = {0.1, 0, 0.2};
    double probs[3];
    return softmax_compute(&policy, x, 3, probs) != SOFTMAX_OK ||
           (long)(probs[1] * 1e8) != 18632372;
}
