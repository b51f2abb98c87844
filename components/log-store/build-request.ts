/** Converts the form to the body of `POST /api/queries`. An empty field is omitted. */
export function buildQueryRequest(formData: FormData): object {
  const getRawText = (name: string): string | undefined => (formData.get(name) as string | null) || undefined;
  const getText = (name: string): string | undefined => getRawText(name)?.trim() || undefined;
  const [type, lookbackMs, now] = [getText("authentication"), Number(getText("lookbackMs")), Date.now()];
  // The `datetime-local` fields are labelled as UTC.
  const getTime = (name: string): Date => new Date(`${getText(name)}Z`);
  return {
    ...Object.fromEntries(
      ["product", "url", "tenant", "index", "query", "fields", "ca"].map((name) => [name, getText(name)]),
    ),
    insecure: formData.has("insecure"),
    credentials: type && {
      type,
      token: getText("token"),
      apiKey: getText("apiKey"),
      username: getText("username"),
      password: getRawText("password"),
    },
    from: lookbackMs ? new Date(now - lookbackMs) : getTime("from"),
    to: lookbackMs ? new Date(now) : getTime("to"),
  };
}
