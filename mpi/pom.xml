<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.hawser</groupId>
    <artifactId>hawser-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hawser</artifactId>
  <description>The Java MPI interface: packages mpi and org.hawser</description>

  <properties>
    <!-- MPI's handles, and a program's buffers, are told apart by identity. -->
    <errorprone.exemptions>-Xep:ReferenceEquality:OFF</errorprone.exemptions>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.hawser</groupId>
      <artifactId>hawser-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
