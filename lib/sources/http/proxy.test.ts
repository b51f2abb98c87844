import { expect, test } from "vitest";
import { getEnvironmentProxy } from "./proxy";

const PROXY = "http://proxy.test:3128";

test.each([
  ["a domain, itself", "corp.test", "https://corp.test", true],
  ["a domain, a subdomain", "corp.test", "https://api.eu.corp.test:6443", true],
  ["a domain, a longer name", "corp.test", "https://megacorp.test", false],
  ["a leading dot, a subdomain", ".corp.test", "https://api.corp.test", true],
  ["a leading dot, the domain", ".corp.test", "https://corp.test", false],
  ["a wildcard label", "*.corp.test", "https://api.corp.test", true],
  ["spaces and upper case", "a.test, CORP.test ,", "https://corp.test", true],
  ["an asterisk in a list", "a.test,*", "https://corp.test", true],
  ["the same port", "corp.test:6443", "https://api.corp.test:6443", true],
  ["the default port", "corp.test:443", "https://corp.test", true],
  ["another port", "corp.test:6443", "https://corp.test", false],
  ["an IPv4 range", "192.0.2.0/25", "https://192.0.2.127:6443", true],
  ["outside an IPv4 range", "192.0.2.0/25", "https://192.0.2.128:6443", false],
  ["a range and a host name", "0.0.0.0/0", "https://corp.test", false],
  ["an IPv6 range", "2001:db8::/32", "https://[2001:db8::7]:6443", true],
  ["an IPv6 address in another notation", "2001:db8:0::7", "https://[2001:db8::7]", true],
  ["an IPv6 address and port", "[2001:db8::7]:6443", "https://[2001:db8::7]:6443", true],
  ["the suffix of an address", "2.7", "https://192.0.2.7", false],
  ["invalid ranges", "192.0.2.0/40,192.0.2.0/,/8", "https://192.0.2.7", false],
  ["localhost", "", "https://localhost:6443", true],
  ["IPv4 loopback", "", "https://127.0.0.2", true],
  ["IPv6 loopback", "", "https://[::1]", true],
])("NO_PROXY: %s", (_name, NO_PROXY, url, isDirect) => {
  expect(getEnvironmentProxy(new URL(url), { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(
    isDirect ? undefined : PROXY,
  );
});

test.each([
  ["lower case", "https", { https_proxy: PROXY }, PROXY],
  ["upper case first", "https", { HTTPS_PROXY: PROXY, https_proxy: "http://other.test" }, PROXY],
  ["no scheme", "https", { HTTPS_PROXY: "proxy.test:3128" }, PROXY],
  ["HTTP_PROXY for http", "http", { HTTP_PROXY: PROXY }, PROXY],
  ["HTTP_PROXY for https", "https", { HTTP_PROXY: PROXY }, undefined],
])("proxy variables: %s", (_name, scheme, environment, expected) => {
  expect(getEnvironmentProxy(new URL(`${scheme}://corp.test`), environment)).toBe(expected);
});
