sumac_test_program(test_quantiles model.c trial.c test_refusals.c test_shapes.c test_values.c)
sumac_test(quantiles COMMAND test_quantiles -past_* ON CPU TUNED ENVIRONMENT ${scale})
sumac_test(quantiles.threads COMMAND test_quantiles threads_* ON ANY_CPU LABELS threads)
