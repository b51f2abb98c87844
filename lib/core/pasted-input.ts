/** The name of the input that the dashboard sends for pasted text. It names no workload. */
export const PASTED_INPUT_NAME = "Pasted text";
