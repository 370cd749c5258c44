// The same as replace.st. A node takes 24 bytes here too.
public class Replace {
  static final class Node {
    final Node left;
    final Node right;

    Node(Node left, Node right) {
      this.left = left;
      this.right = right;
    }

    int count() {
      return left == null ? 1 : 1 + left.count() + right.count();
    }
  }

  static Node tree(int depth) {
    return depth == 0 ? new Node(null, null) : new Node(tree(depth - 1), tree(depth - 1));
  }

  public static void main(String[] arguments) {
    int count = (int) (Long.parseLong(arguments[0]) * 1048576 / (511 * 24));
    Node[] trees = new Node[count];
    long longest = 0;
    long last = System.nanoTime();
    for (long i = 0; i < 3L * count; i++) {
      trees[(int) (i * 1000003 % count)] = tree(8);
      long now = System.nanoTime();
      longest = Math.max(longest, now - last);
      last = now;
    }
    for (Node each : trees) {
      if (each.count() != 511) {
        throw new AssertionError("a tree lost nodes");
      }
    }
    System.out.println(longest / 1000);
  }
}
