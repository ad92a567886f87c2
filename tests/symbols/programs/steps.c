/* Built in many ways, and never run. */
#ifndef FACTOR
#define FACTOR 3
#endif

int public_step(int value);

static int
hidden_step(int value)
{
    return value * FACTOR;
}

int
public_step(int value)
{
    return hidden_step(value) + 1;
}

int
main(void)
{
    return public_step(2);
}
