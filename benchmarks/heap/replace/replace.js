// The same as replace.st. A node takes 40 bytes here, so there are fewer.
'use strict';

class Node {
  constructor(left, right) {
    this.left = left;
    this.right = right;
  }

  count() {
    return this.left === null ? 1 : 1 + this.left.count() + this.right.count();
  }
}

function tree(depth) {
  return depth === 0 ? new Node(null, null) : new Node(tree(depth - 1), tree(depth - 1));
}

const count = Math.floor(Number(process.argv[2]) * 1048576 / (511 * 40));
const trees = new Array(count).fill(null);
let longest = 0;
let last = performance.now();
for (let i = 0; i < 3 * count; i++) {
  trees[i * 1000003 % count] = tree(8);
  const now = performance.now();
  longest = Math.max(longest, now - last);
  last = now;
}
if (trees.some((each) => each.count() !== 511)) {
  throw new Error('a tree lost nodes');
}
console.log(Math.round(1000 * longest));
