#include <softmax.h>
#include <stdio.h>

int main(void) {
    const softmax_policy policy = {.beta = 5};
    const double values[] = {0.1, 0, 0.2};
    double probs[3];

    softmax_status status = softmax_compute(&policy, values, 3, probs);
    if (status != SOFTMAX_OK) {
        puts(softmax_status_message(status));
        return 1;
    }
    if (printf("%.8f %.8f %.8f\n", probs[0], probs[1], probs[2]) < 0 || fflush(stdout) != 0) {
        perror("stdout");
        return 1;
    }
}
