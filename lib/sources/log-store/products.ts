export const PRODUCT_TITLES = {
  loki: "Loki",
  lokistack: "LokiStack",
  opensearch: "OpenSearch",
  elasticsearch: "Elasticsearch",
};

export type Product = keyof typeof PRODUCT_TITLES;

export const PRODUCTS = Object.keys(PRODUCT_TITLES) as Product[];

/** LokiStack's third tenant, `audit`, holds no container logs. */
export const LOKISTACK_TENANTS = ["application", "infrastructure"];

export function usesLogql(product: Product): boolean {
  return product === "loki" || product === "lokistack";
}
