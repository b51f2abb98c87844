import { type ReactNode, useState } from "react";
import { type OcLogin, parseOcLogin } from "@/lib/sources/cluster/oc-login";
import type { ClusterChoices } from "@/server/backend";
import { CheckableInput, Field, TextField } from "../ui/field";

export function ConnectionFields({ contexts, currentContext, inCluster }: ClusterChoices): ReactNode {
  const connectionTypes = [
    { type: "context", label: "A context from the kubeconfig", isAvailable: contexts.length > 0 },
    { type: "in-cluster", label: "This pod's service account", isAvailable: inCluster },
    { type: "token", label: "A server URL and a token", isAvailable: true },
  ];
  const [type, setType] = useState(connectionTypes.find(({ isAvailable }) => isAvailable)!.type);
  return (
    <div className="space-y-4">
      <div role="radiogroup" aria-label="How to connect" className="flex flex-wrap gap-x-6 gap-y-2">
        {connectionTypes.map((option) => (
          <CheckableInput
            key={option.type}
            type="radio"
            name="type"
            value={option.type}
            label={option.label}
            disabled={!option.isAvailable}
            checked={type === option.type}
            onChange={() => setType(option.type)}
          />
        ))}
      </div>
      {type === "context" && (
        <Field label="Context" hint="From the kubeconfig of the machine that kubehush runs on.">
          {(control) => (
            <select {...control} name="context" defaultValue={currentContext}>
              {contexts.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </Field>
      )}
      {type === "token" && <TokenFields />}
    </div>
  );
}

function TokenFields(): ReactNode {
  const [login, setLogin] = useState<OcLogin>({ insecure: false });
  /** An `oc login` command pasted into either field is parsed into both, so that the token is masked. */
  const updateLogin = (field: "server" | "token", text: string): void => {
    const parsedLogin = parseOcLogin(text);
    setLogin((parsedLogin?.server ?? parsedLogin?.token) ? parsedLogin : { ...login, [field]: text });
  };
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="API server"
          hint="Or paste a whole “oc login” command here."
          name="server"
          required
          placeholder="https://api.example.com:6443"
          value={login.server ?? ""}
          onChange={({ target }) => updateLogin("server", target.value)}
        />
        <TextField
          label="Token"
          hint="Kept in memory, and never stored."
          name="token"
          type="password"
          required
          value={login.token ?? ""}
          onChange={({ target }) => updateLogin("token", target.value)}
        />
      </div>
      <CaCertificateField />
      <CheckableInput
        type="checkbox"
        name="insecure"
        label="Do not verify the certificate. This exposes the token to man-in-the-middle attacks."
        checked={login.insecure}
        onChange={({ target }) => setLogin({ ...login, insecure: target.checked })}
      />
    </>
  );
}

export function CaCertificateField(): ReactNode {
  return (
    <Field
      label="CA certificate"
      hint="In PEM form. Leave it empty when a public CA signed the server's certificate."
    >
      {(control) => (
        <textarea
          {...control}
          className={`${control.className} font-mono text-xs`}
          name="ca"
          rows={3}
          spellCheck={false}
        />
      )}
    </Field>
  );
}
