// What the libraries' pages are made with.

const attach = (parent, tag, properties) =>
  new Promise((onload, onerror) => parent.append(Object.assign(document.createElement(tag), properties, { onload, onerror })));

export const script = (path, type = "") => attach(document.head, "script", { src: `/node_modules/${path}`, type });
export const styles = (path) => attach(document.head, "link", { rel: "stylesheet", href: `/node_modules/${path}` });
export const add = (tag, properties = {}) => document.body.appendChild(Object.assign(document.createElement(tag), properties));

export function cookie(name) {
  const pair = document.cookie.split("; ").find((each) => each.startsWith(`${name}=`));
  return pair === undefined ? null : decodeURIComponent(pair.slice(name.length + 1));
}

export const jsonCookie = (name) => JSON.parse(cookie(name));
export const inLanguages = (codes, options) => Object.fromEntries(codes.split(" ").map((code) => [code, options(code)]));
